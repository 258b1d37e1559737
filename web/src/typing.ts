// The shape of half-typed code. A copy of the engine on the page's own thread answers at once,
// also while an entry runs.

import init, * as wasm from "../generated/engine.js";
import type { Ending } from "./protocol.ts";
import { compiled } from "./wasm.ts";

/** A longer text would slow down typing, and is left plain. */
const MOST_LETTERS = 50_000;

export async function prepareTyping(): Promise<void> {
  await init({ module_or_path: await compiled });
}

function unlessTooMuch<T>(length: number, find: () => T): T | undefined {
  try {
    return length > MOST_LETTERS ? undefined : find();
  } catch {
    // Brackets can be nested more deeply than the browser's stack allows.
    return undefined;
  }
}

export function styled(
  text: string,
  cursor: number,
  ending: Ending,
): [style: string, length: number][] {
  const find = (): string => wasm.styled(text.slice(0, cursor), text.slice(cursor), ending);
  return JSON.parse(unlessTooMuch(text.length, find) ?? "[]");
}

export function isFinished(text: string, ending: Ending): boolean {
  return unlessTooMuch(text.length, () => wasm.isFinished(text, ending)) ?? true;
}

/** The spaces that indent the line after `before`, less `closing` levels. None in a string. */
export function indentation(before: string, closing: number, ending: Ending): string | undefined {
  const count = unlessTooMuch(before.length, () => wasm.indentation(before, closing, ending));
  return count === undefined ? undefined : " ".repeat(count);
}
