// A place on a screen for what the engine prints, says and refuses.

import { type Child, h } from "./dom.ts";
import { Damage, Refusal, type Sink, Unstored } from "./engine.ts";
import type { Piece, Text } from "./protocol.ts";
import { reloadButton } from "./reload.ts";
import { blocks, lines, spans } from "./render.ts";
import { repairButton } from "./repair.ts";
import { say } from "./words.ts";

const SAMPLE = "0".repeat(20);

export class Output implements Sink {
  readonly element: HTMLElement;
  /** The lines that printed text goes on with. */
  private printed: HTMLElement | undefined;

  constructor(attributes: Record<string, string> = { role: "status" }) {
    this.element = h("div", { class: "output", ...attributes });
  }

  columns(): number {
    const sample = h("span", {}, SAMPLE);
    const line = h("pre", {}, sample);
    this.element.append(line);
    const letter = sample.getBoundingClientRect().width / SAMPLE.length;
    const columns = Math.floor(line.clientWidth / letter);
    line.remove();
    return columns || 80;
  }

  show(piece: Piece): void {
    if ("clear" in piece) this.clear();
    if ("block" in piece) this.add(lines(piece.block));
    if ("document" in piece) this.add(blocks(piece.document));
    if ("text" in piece) {
      this.printed ??= this.element.appendChild(h("pre"));
      this.printed.append(spans(piece.text));
    }
  }

  add(...children: Child[]): void {
    this.printed = undefined;
    for (const child of children) if (child) this.element.append(child);
  }

  clear(): void {
    this.printed = undefined;
    this.element.replaceChildren();
  }

  complain(error: unknown): void {
    const message = error instanceof Error ? error.message : String(error);
    const plain: Text = [
      ["bad", `${say("error")}: `],
      ["", message],
    ];
    const reload = error instanceof Unstored && error.fault === "lost" && reloadButton();
    const repair = error instanceof Damage && repairButton();
    const text = lines(error instanceof Refusal ? error.text : plain);
    this.add(h("div", { role: "alert" }, text, reload, repair));
  }

  /** Starts afresh, and shows why `work` failed if it does. */
  async attempt(work: () => unknown): Promise<void> {
    this.clear();
    try {
      await work();
    } catch (error) {
      this.complain(error);
      this.reveal();
    }
  }

  reveal(): void {
    this.element.scrollIntoView({ block: "nearest" });
  }
}
