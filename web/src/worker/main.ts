// The worker: one request at a time, between a pull from storage and a push to it.

import init, { Engine } from "../../generated/engine.js";
import type { FromWorker, ToWorker } from "../messages.ts";
import type { Piece, Reply } from "../protocol.ts";
import { isLive, watch } from "./lookout.ts";
import { prepareStacks } from "./stacks.ts";
import { faultOf, Storage } from "./storage.ts";

let engine: Engine;
let storage: Storage | undefined;
let canPoll = false;
let wantsStop = (): boolean => false;
/** What is shown after a write might confirm it, so it waits until the write is stored. */
let heldBack: Piece[] = [];

function send(message: FromWorker): void {
  postMessage(message);
}

function emit(json: string, followsWrite: boolean): void {
  const piece: Piece = JSON.parse(json);
  if (storage && (followsWrite || heldBack.length > 0)) heldBack.push(piece);
  else send({ kind: "piece", piece });
}

function locales(): string {
  return navigator.languages.join(",");
}

function die(cause: unknown): void {
  send({ kind: "died", cause: cause instanceof Error ? cause.message : String(cause) });
}

async function start(module: WebAssembly.Module, isStored: boolean): Promise<void> {
  prepareStacks((await init({ module_or_path: module })).resume, die);
  engine = new Engine({ emit, wantsStop: () => canPoll && wantsStop(), locales });
  const opened = isStored ? new Storage(engine) : undefined;
  try {
    await opened?.prove();
    storage = opened;
    send({ kind: "ready", isRefused: false });
  } catch {
    send({ kind: "ready", isRefused: true });
  }
}

/** Whether the step of storage went well. If not, the request has been answered. */
async function succeeds(step: Promise<void> | undefined): Promise<boolean> {
  try {
    await step;
    return true;
  } catch (cause) {
    send({ kind: "unstored", fault: faultOf(cause) });
    return false;
  }
}

async function answer(envelope: string, upload: Uint8Array): Promise<void> {
  send({ kind: "running" });
  if (!(await succeeds(storage?.pull()))) return;
  heldBack = [];
  const reply: Reply = JSON.parse(engine.handle(envelope, upload));
  const download = engine.takeDownload();
  const changed = engine.takeChanged();
  const hasWritten = changed.length > 0;
  send({ kind: "storing" });
  if (hasWritten && !(await succeeds(storage?.push(changed)))) return;
  for (const piece of heldBack) send({ kind: "piece", piece });
  send({ kind: "done", reply, download, hasWritten });
}

addEventListener("message", async ({ data }: MessageEvent<ToWorker>) => {
  try {
    if (data.kind === "start") {
      canPoll = isLive(data.signal);
      await start(data.module, data.isStored);
    } else {
      wantsStop = watch(data.signal);
      await answer(data.envelope, data.upload);
    }
  } catch (cause) {
    die(cause);
  }
});
