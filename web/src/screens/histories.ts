// Bringing in hand histories: what they would add, and then their statistics.

import { aside, button, h, panel, row } from "../dom.ts";
import { engine } from "../engine.ts";
import { Output } from "../output.ts";
import type { HistoriesPreview, Upload } from "../protocol.ts";
import { write } from "../receipts.ts";
import { blocks, prose, spans } from "../render.ts";
import { reportLink } from "./money.ts";

/** Files that were chosen together. Each choice has its own element, so a late reply is never seen. */
export class Histories {
  private readonly output = new Output();
  private readonly figures = new Output({});
  readonly element: HTMLElement;
  private readonly bytes: Blob;
  private readonly upload: Upload;

  constructor(
    files: File[],
    private readonly onStored: () => void,
  ) {
    const heading = h("h2", {}, files.length > 1 ? `${files.length} files` : files[0]?.name);
    this.element = h("div", {}, heading, this.output.element, this.figures.element);
    this.bytes = new Blob(files);
    this.upload = { sizes: files.map(({ name, size }) => [name, size]), player: null };
  }

  /** Holds them against the log as it is now. It gives false if they are no hand histories. */
  async preview(): Promise<boolean> {
    let isHistory = true;
    this.figures.clear();
    await this.output.attempt(async () => {
      this.output.add(aside("Reading…"));
      const asked = engine.ask(
        "histories.preview",
        { upload: this.upload },
        { upload: this.bytes },
      );
      const reply = await asked.finally(() => this.output.clear());
      if (reply) this.show(reply);
      else isHistory = false;
    });
    return isHistory;
  }

  private show(reply: HistoriesPreview): void {
    if ("names" in reply) {
      const players = reply.names.map((name) => button(name, () => this.choose(name)));
      const cause = h("p", {}, "The files have several players' own hands.");
      this.output.add(panel(h("h3", {}, "Which are you?"), cause, row(...players)));
      return;
    }

    const isInDoubt = reply.doubts.length > 0;
    const words = isInDoubt ? "Store it all the same" : "Store it";
    this.output.add(
      panel(prose(reply.summary)),
      ...reply.doubts.map((doubt) => panel(h("p", { class: "doubt" }, spans(doubt)))),
      reply.hasNews && button(words, () => this.store(isInDoubt), { class: "primary large" }),
    );
    if (!reply.hasNews) void this.showFigures();
  }

  private choose(player: string): Promise<boolean> {
    this.upload.player = player;
    return this.preview();
  }

  private store(isAccepted: boolean): Promise<void> {
    const request = { upload: this.upload, isAccepted };
    const stored = (): void => {
      this.onStored();
      this.output.clear();
      this.output.add(reportLink());
      void this.showFigures();
    };
    return write((it) => engine.ask("histories.store", request, { ...it, upload: this.bytes }), {
      stored,
    });
  }

  private showFigures(): Promise<void> {
    return this.figures.attempt(async () => {
      const extras = { upload: this.bytes, sink: this.figures };
      const figures = await engine.ask("histories.figures", { upload: this.upload }, extras);
      this.figures.clear();
      this.figures.add(blocks(figures));
    });
  }
}
