// The engine as a screen sees it: requests wait their turn, and a dead worker is replaced.

import { download } from "./dom.ts";
import type { StorageFault } from "./messages.ts";
import type { Envelope, Piece, Requests, Text } from "./protocol.ts";
import { type Done, Thread } from "./thread.ts";
import { say, tongue } from "./words.ts";

/** Where a request shows what it prints. */
export interface Sink {
  columns(): number;
  show(piece: Piece): void;
}

export interface Extras {
  sink?: Sink;
  upload?: Blob;
  onDownload?(bytes: number): void;
}

export class Refusal extends Error {
  constructor(readonly text: Text) {
    super(text.map(([, piece]) => piece).join(""));
  }
}

/** A refusal because the log needs a repair. */
export class Damage extends Refusal {}

export class Unstored extends Error {
  constructor(readonly fault: StorageFault) {
    super(say(fault));
  }
}

const USUAL_COLUMNS = 80;
export const MOST_UPLOAD_MEGABYTES = 64;
const TURN_MILLISECONDS = 500;

/** The engines that have a request. It sends `change` when that changes. */
export const working = Object.assign(new EventTarget(), { engines: new Set<Engine>() });

/** It sends `write` when something has been stored, and `restart` when it has lost its state. */
export class Engine extends EventTarget {
  private thread: Thread;
  private queue: Promise<unknown> = Promise.resolve();

  /** Unless it `isStored`, it starts with no files and an empty log, and keeps nothing. */
  constructor(private readonly isStored: boolean) {
    super();
    this.thread = new Thread(isStored);
  }

  get isStorageRefused(): Promise<boolean> {
    return this.thread.ready;
  }

  ask<Name extends keyof Requests>(
    name: Name,
    args: Requests[Name][0],
    extras: Extras = {},
  ): Promise<Requests[Name][1]> {
    const answered = this.queue.then(() => this.answer(name, args, extras));
    this.queue = answered.catch(() => {});
    return answered as Promise<Requests[Name][1]>;
  }

  stop(): void {
    this.thread.stop();
  }

  close(): void {
    this.thread.kill("it was closed");
  }

  private async answer(name: string, args: object, extras: Extras): Promise<unknown> {
    const { sink, upload = new Blob() } = extras;
    if (upload.size > MOST_UPLOAD_MEGABYTES * 2 ** 20) {
      throw new Error(`the page takes no more than ${MOST_UPLOAD_MEGABYTES} MB at a time`);
    }
    const bytes = new Uint8Array(upload.size > 0 ? await upload.arrayBuffer() : []);
    const envelope: Envelope = {
      columns: sink?.columns() ?? USUAL_COLUMNS,
      tongue: tongue(),
      name,
      args,
    };
    const done = await this.run(JSON.stringify(envelope), bytes, (piece) => sink?.show(piece));
    if (done.kind === "unstored") throw new Unstored(done.fault);
    if (done.hasWritten) this.dispatchEvent(new Event("write"));
    if ("error" in done.reply) throw new Refusal(done.reply.error);
    if ("damage" in done.reply) throw new Damage(done.reply.damage);
    if (done.download) download(String(done.reply.ok), done.download);
    extras.onDownload?.(done.download?.length ?? 0);
    return done.reply.ok;
  }

  private async run(envelope: string, upload: Uint8Array, show: Sink["show"]): Promise<Done> {
    const isKept = !(await this.thread.ready) && this.isStored;
    const endTurn = isKept ? await turnAmongTabs() : undefined;
    this.setWorking(true);
    try {
      return await this.thread.ask(envelope, upload, show);
    } catch (death) {
      this.thread = new Thread(this.isStored);
      this.dispatchEvent(new Event("restart"));
      throw new Error(whatWasLost(death, isKept));
    } finally {
      endTurn?.();
      this.setWorking(false);
    }
  }

  private setWorking(isWorking: boolean): void {
    if (isWorking) working.engines.add(this);
    else working.engines.delete(this);
    working.dispatchEvent(new Event("change"));
  }
}

function whatWasLost(death: unknown, isKept: boolean): string {
  const cause = death instanceof Error ? death.message : String(death);
  // The cause is the browser's or the engine's, and so in English.
  const why = tongue() === "en" ? ` (${cause})` : "";
  return `${say("restarted")}${why}. ${say(isKept ? "lastIsLost" : "allIsLost")}`;
}

/**
 * Lets short requests of several tabs take turns, and gives the function that ends the turn.
 * It only spares them a refusal: the versions in storage are what keeps the files whole.
 */
function turnAmongTabs(): Promise<() => void> {
  return new Promise((begin) => {
    const hold = (): Promise<void> =>
      new Promise((end) => {
        setTimeout(end, TURN_MILLISECONDS);
        begin(end);
      });
    const signal = AbortSignal.timeout(4 * TURN_MILLISECONDS);
    const held = navigator.locks?.request("cardsh", { signal }, hold) ?? Promise.reject();
    held.catch(() => begin(() => {}));
  });
}

export const engine = new Engine(true);
