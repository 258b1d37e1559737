// What the Log's screens share: the result of a write with its Undo, and rows of money.

import { button, type Child, h } from "../dom.ts";
import { engine } from "../engine.ts";
import { Output } from "../output.ts";
import type { Row, Text } from "../protocol.ts";
import { prose, spans } from "../render.ts";

export const HOW_TO_BEGIN = "Sit down under Table, or bring in a sheet under Import.";

export class Receipt extends Output {
  /** `redraw` is called after each write. */
  constructor(private readonly redraw: () => Promise<void>) {
    super();
  }

  /** Whether it was written. */
  async write(ask: (extras: { sink: Output }) => Promise<Text>, mayUndo = true): Promise<boolean> {
    let isWritten = false;
    await this.attempt(async () => {
      const before = await engine.ask("log.lastChange", {});
      const said = await ask({ sink: this });
      isWritten = true;
      const change = await engine.ask("log.lastChange", {});
      const undo = mayUndo && change !== null && this.undo(change);
      const words = said.length > 0 || change === before ? prose(said) : `Stored: ${change}`;
      this.add(h("div", { class: "receipt" }, words, undo));
      await this.redraw();
      this.reveal();
    });
    return isWritten;
  }

  undo(change: string, label = "Undo"): HTMLElement {
    const undo = (): unknown => this.write((it) => engine.ask("log.undo", { change }, it), false);
    return button(label, undo, { title: change });
  }
}

export function moneyRow({ date, what, amount }: Row, action: Child): HTMLElement {
  const about = h("span", { class: "what" }, date, h("small", {}, what));
  return h("li", {}, about, h("span", { class: "amount" }, spans(amount)), action);
}
