// A Skat list's stake, and who pays whom at that.

import { button, field, fill, form, h, input, panel, row } from "../dom.ts";
import { engine } from "../engine.ts";
import type { SkatList } from "../protocol.ts";
import { write } from "../receipts.ts";
import { prose } from "../render.ts";
import { keepFields } from "../unsent.ts";
import { say } from "../words.ts";

const USUAL_CENTS = ["1/10", "1/4", "1/2", "1"];

export function settling(): { element: HTMLElement; show(list: SkatList): void } {
  /** What the form was made for. It is kept while that holds, with the focus in it. */
  let drawnFor = "";
  const asking = h("div");
  const payments = h("div");
  const element = h("div", {}, asking, payments);

  function stakeForm({ id, number, stake: usual }: SkatList): HTMLElement {
    const stake = input({ value: usual ?? `1 ${say("cent")}` });
    const kept = keepFields("stake", { stake }, id);
    const settle = async (): Promise<void> => {
      const asked = { number, stake: stake.value };
      await write((it) => engine.ask("list.setStake", asked, it), { stored: kept.reset });
      // By then the receipt has its height.
      requestAnimationFrame(() => setTimeout(() => element.scrollIntoView({ block: "nearest" })));
    };
    const suggestions = USUAL_CENTS.map((it) => `${it} ${say("cent")}`);
    const stakeField = field(say("stake"), stake, suggestions);
    return form(
      settle,
      row(stakeField, h("button", {}, say("settle")), button(say("print"), print)),
    );
  }

  function show(list: SkatList): void {
    const now = JSON.stringify([list.id, list.number, list.stake]);
    if (now !== drawnFor) fill(asking, stakeForm(list));
    drawnFor = now;
    fill(payments, list.settlement && panel(prose(list.settlement)));
  }

  return { element, show };
}
