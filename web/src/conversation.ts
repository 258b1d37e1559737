// The prompt's shell, which also completes and hints in the other editors.

import { engine, working } from "./engine.ts";
import { Output } from "./output.ts";

/** Whichever request comes first starts the shell, and its greeting belongs here. */
export const greeting = new Output({});
export const transcript = new Output({ role: "log", "aria-label": "Transcript" });

export async function complete(text: string): Promise<{ typed: string; words: string[] }> {
  return (await assist(() => engine.ask("prompt.complete", { text }, { sink: greeting }))) ?? NONE;
}

export async function hint(text: string): Promise<string> {
  if (working.engines.has(engine)) return "";
  return (await assist(() => engine.ask("prompt.hint", { text }, { sink: greeting }))) ?? "";
}

const NONE = { typed: "", words: [] };

async function assist<T>(ask: () => Promise<T>): Promise<T | undefined> {
  try {
    return await ask();
  } catch (error) {
    transcript.complain(error);
    return undefined;
  }
}
