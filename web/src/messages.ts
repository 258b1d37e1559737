// What the page and its worker say to each other.

import type { Piece, Reply } from "./protocol.ts";

/** A `signal` is a blob's address, which the page revokes to say stop. */
export type ToWorker =
  | { kind: "start"; module: WebAssembly.Module; isStored: boolean; signal: string }
  | { kind: "ask"; envelope: string; upload: Uint8Array; signal: string };

export type FromWorker =
  | { kind: "ready"; storageFault: string | null }
  | { kind: "running" }
  | { kind: "piece"; piece: Piece }
  | { kind: "storing" }
  | { kind: "done"; reply: Reply; download: Uint8Array | undefined; hasWritten: boolean }
  | { kind: "died"; cause: string };
