// The bidding drill: a hand on the felt, and a large button for each bid.

import { button, fill, h, row } from "../dom.ts";
import { engine } from "../engine.ts";
import { Output } from "../output.ts";
import type { Hand } from "../protocol.ts";
import { card, pips, prose } from "../render.ts";
import type { Screen } from "../screen.ts";
import type { Speech } from "./skat.ts";

export function drill({ tongue, labels }: Speech): Screen {
  const output = new Output();
  const extras = { tongue, sink: output };
  const top = row();
  const felt = h("div", { class: "felt hand" });
  const controls = h("div");

  function showMarks(hand: Hand, marks: boolean[]): void {
    fill(top, h("h2", { tabindex: -1 }, hand.title), pips(marks, hand.hands));
  }

  async function next(): Promise<void> {
    await output.attempt(deal);
    top.querySelector("h2")?.focus();
  }

  function answer(hand: Hand, bid: string): Promise<void> {
    // Gone at once, so that a second tap cannot answer the next hand.
    fill(controls);
    return output.attempt(async () => {
      const onward = button(labels.next, next, { class: "primary large" });
      const marked = await engine
        .ask("drill.bid", { bid }, extras)
        .finally(() => fill(controls, onward));
      showMarks(hand, marked.marks);
      output.add(prose(marked.verdict), marked.score && prose(marked.score));
      if (marked.score) onward.textContent = labels.again;
      onward.focus();
    });
  }

  function bids(hand: Hand): HTMLElement {
    const buttons = hand.suits.flatMap(({ suit, isRed, bids }) =>
      bids.map(({ value, bid }) =>
        button(`${suit} ${value}`, () => answer(hand, bid), {
          class: isRed ? "red" : undefined,
          "aria-label": bid,
        }),
      ),
    );
    const pass = button(hand.pass, () => answer(hand, hand.pass), { class: "pass" });
    return h(
      "div",
      { class: "bids", role: "group", "aria-label": labels.yourBid },
      ...buttons,
      pass,
    );
  }

  async function deal(): Promise<void> {
    const hand = await engine.ask("drill.look", {}, extras);
    const hint = (): unknown =>
      output.attempt(async () => output.add(prose(await engine.ask("drill.hint", {}, extras))));
    const rule = h("ul", {}, ...hand.rule.map((step) => h("li", {}, step)));
    showMarks(hand, hand.marks);
    fill(felt, ...hand.groups.map((cards) => h("span", { class: "group" }, ...cards.map(card))));
    fill(
      controls,
      row(h("h3", {}, labels.yourBid), button(labels.hint, hint)),
      bids(hand),
      h("details", {}, h("summary", {}, labels.rule), rule),
    );
  }

  return {
    element: h("div", { class: "narrow drill" }, top, felt, output.element, controls),
    show: next,
  };
}
