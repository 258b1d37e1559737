// What the Log's screens share.

import { type Child, h, input, row } from "../dom.ts";
import { engine } from "../engine.ts";
import type { Row } from "../protocol.ts";
import { spans } from "../render.ts";

export const HOW_TO_BEGIN = "Sit down under Table, or bring in a sheet under Import.";

export function currencyInput(value = ""): HTMLInputElement {
  return input({ value, autocapitalize: "characters" });
}

export function moneyRow({ date, what, amount }: Row, action: Child): HTMLElement {
  const about = h("span", { class: "what" }, date, h("small", {}, what));
  return h("li", {}, about, h("span", { class: "amount" }, spans(amount)), action);
}

export function reportLink(): HTMLElement {
  return row(h("a", { class: "button", href: "#log/report" }, "See the report"));
}

/** For a preview, which holds only as long as the log stays as it is. */
export class LogWatch {
  private lastChange: string | undefined;

  /** Since this was last asked. */
  async hasChanged(): Promise<boolean> {
    const { lastChange } = await engine.ask("log.sessions", { count: 0 });
    const before = this.lastChange;
    this.lastChange = lastChange?.id;
    return before !== this.lastChange;
  }

  /** What has happened so far is known. If the log cannot be read, the preview says so. */
  catchUp(): void {
    this.hasChanged().catch(() => {});
  }
}
