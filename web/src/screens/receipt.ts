// What the Log's screens share: the result of a write with its Undo, and rows of money.

import { button, type Child, h } from "../dom.ts";
import { engine } from "../engine.ts";
import { Output } from "../output.ts";
import type { Change, Receipt, Row } from "../protocol.ts";
import { prose, spans } from "../render.ts";

export const HOW_TO_BEGIN = "Sit down under Table, or bring in a sheet under Import.";

export class Receipts extends Output {
  /** `redraw` is called after each write. */
  constructor(private readonly redraw: () => Promise<void>) {
    super();
  }

  /** Whether it was written. */
  async write(ask: (extras: { sink: Output }) => Promise<Receipt>): Promise<boolean> {
    let isWritten = false;
    await this.attempt(async () => {
      const { said, change } = await ask({ sink: this });
      isWritten = true;
      this.add(h("div", { class: "receipt" }, prose(said), change && this.undo(change)));
      await this.redraw();
      this.reveal();
    });
    return isWritten;
  }

  undo({ id, words }: Change, label = "Undo"): HTMLElement {
    const undo = (): unknown => this.write((it) => engine.ask("log.undo", { change: id }, it));
    return button(label, undo, { title: words });
  }
}

export function moneyRow({ date, what, amount }: Row, action: Child): HTMLElement {
  const about = h("span", { class: "what" }, date, h("small", {}, what));
  return h("li", {}, about, h("span", { class: "amount" }, spans(amount)), action);
}
