// What the page and its worker say to each other.

import type { Piece, Reply } from "./protocol.ts";

/** A `signal` is a blob's address, which the page revokes to say stop. */
export type ToWorker =
  | { kind: "start"; module: WebAssembly.Module; isStored: boolean; signal: string }
  | { kind: "ask"; envelope: string; upload: Uint8Array; signal: string };

/** Why storage failed: another tab was quicker, there is no room, or the connection is gone. */
export type StorageFault = "overtaken" | "full" | "lost";

export type FromWorker =
  | { kind: "ready"; isRefused: boolean }
  | { kind: "running" }
  | { kind: "piece"; piece: Piece }
  | { kind: "storing" }
  | { kind: "done"; reply: Reply; download: Uint8Array | undefined; hasWritten: boolean }
  | { kind: "unstored"; fault: StorageFault }
  | { kind: "died"; cause: string };
