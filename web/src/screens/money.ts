// What the Log's screens share.

import { type Child, h, input } from "../dom.ts";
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
