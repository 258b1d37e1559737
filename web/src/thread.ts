// One life of a worker: it starts, answers a request at a time, and may die.

import type { FromWorker, ToWorker } from "./messages.ts";
import type { Piece } from "./protocol.ts";
import { compiled } from "./wasm.ts";

export type Done = Extract<FromWorker, { kind: "done" | "unstored" }>;

/** How long a worker may take to take up a request, and to heed Stop. */
const SECONDS_TO_BEGIN = 5;
const SECONDS_TO_STOP = 3;

function newSignal(): string {
  return URL.createObjectURL(new Blob());
}

export class Thread {
  /** Gives whether the browser refuses storage. */
  readonly ready: Promise<boolean>;
  private readonly worker = new Worker("worker.js");
  private hear: (message: FromWorker) => void = () => {};
  private phase: "idle" | "asked" | "running" | "storing" = "idle";
  private death: string | undefined;
  private signal = newSignal();
  private timer: number | undefined;

  constructor(isStored: boolean) {
    this.worker.onmessage = ({ data }: MessageEvent<FromWorker>) =>
      data.kind === "died" ? this.kill(data.cause) : this.hear(data);
    this.worker.onerror = (event) => this.kill(event.message ?? "worker.js could not be loaded");
    this.ready = new Promise((resolve, reject) => {
      this.hear = (message) => {
        if (message.kind === "ready") resolve(message.isRefused);
        if (message.kind === "died") reject(new Error(message.cause));
      };
      const signal = this.signal;
      compiled.then((module) => this.send({ kind: "start", module, isStored, signal }), reject);
    });
  }

  /** Fails only if the worker dies. */
  ask(envelope: string, upload: Uint8Array, show: (piece: Piece) => void): Promise<Done> {
    return new Promise((resolve, reject) => {
      if (this.death !== undefined) return reject(new Error(this.death));
      this.hear = (message) => {
        if (message.kind === "piece") return show(message.piece);
        if (message.kind === "running" || message.kind === "storing") {
          return this.enter(message.kind);
        }
        this.enter("idle");
        if (message.kind === "done" || message.kind === "unstored") resolve(message);
        if (message.kind === "died") reject(new Error(message.cause));
      };
      URL.revokeObjectURL(this.signal);
      this.signal = newSignal();
      this.enter("asked");
      this.killAfter(SECONDS_TO_BEGIN, "it no longer answered");
      this.send({ kind: "ask", envelope, upload, signal: this.signal });
    });
  }

  stop(): void {
    URL.revokeObjectURL(this.signal);
    if (this.phase === "running") this.killAfter(SECONDS_TO_STOP, "it did not heed Stop");
  }

  kill(cause: string): void {
    this.worker.terminate();
    this.death = cause;
    this.hear({ kind: "died", cause });
  }

  private send(message: ToWorker): void {
    this.worker.postMessage(message);
  }

  private enter(phase: Thread["phase"]): void {
    this.phase = phase;
    clearInterval(this.timer);
    this.timer = undefined;
  }

  /** It counts ticks, so the time for which a phone froze the tab does not count. */
  private killAfter(seconds: number, cause: string): void {
    let ticks = 0;
    this.timer ??= setInterval(() => ++ticks === seconds && this.kill(cause), 1000);
  }
}
