// The equity of tapped cards, against a hand or a range. Nothing of it goes into the log.

import { aside, button, field, fill, h, input, row } from "../dom.ts";
import { engine } from "../engine.ts";
import { Output } from "../output.ts";
import type { Card, Piles, Street } from "../protocol.ts";
import type { Screen } from "../screen.ts";
import { keepFields, Unsent } from "../unsent.ts";
import { CardPicker, hasGap, NO_CARDS, pokerDeck } from "./piles.ts";

/** So long a pause in tapping or typing is waited for, since a count may take a while. */
const PAUSE_MILLISECONDS = 300;

export function streetLine(streets: Street[]): HTMLElement {
  const parts = streets.map(({ name, equity }) => h("span", {}, `${name} `, h("b", {}, equity)));
  return h("div", { class: "streets", role: "group", "aria-label": "Your equity" }, ...parts);
}

/** A line that follows the cards, and never shows a figure for earlier ones. */
export class LiveEquity {
  readonly element = h("div", { class: "equity", role: "status" });
  private timer: number | undefined;

  /** With `isDetailed`, it says what is lacking, and how often the hand wins and ties. */
  constructor(private readonly isDetailed: boolean) {}

  follow(piles: Piles, range = ""): void {
    // Each request has an output of its own, so a late answer is never seen.
    const output = new Output({});
    fill(this.element, output.element);
    clearTimeout(this.timer);
    if (hasGap(piles)) output.add(aside("Tap the card that belongs in the gap."));
    else this.timer = setTimeout(() => this.count(piles, range, output), PAUSE_MILLISECONDS);
  }

  private async count(piles: Piles, range: string, output: Output): Promise<void> {
    try {
      const reply = await engine.ask("hands.equities", { piles, range });
      if ("lacking" in reply) return output.add(this.isDetailed && aside(reply.lacking));

      const last = this.isDetailed && reply.streets.at(-1);
      const isBoth = range.trim() !== "" && piles.against.length > 0;
      const whom = isBoth ? ", with the range as one more opponent" : "";
      output.add(
        streetLine(reply.streets),
        last && aside(`You win ${last.win} and tie ${last.tie}${whom}.`),
      );
    } catch (error) {
      output.complain(error);
    }
  }
}

function calculator(suits: Card[][]): HTMLElement[] {
  const unsent = new Unsent<Piles>("cards for an equity");
  const range = input({ placeholder: "QQ+, AK", autocapitalize: "off" });
  const { reset } = keepFields("range", { range });
  const result = new LiveEquity(true);
  const picker = new CardPicker(suits, unsent.read() ?? NO_CARDS, update);

  function update(): void {
    unsent.keep(picker.piles);
    result.follow(picker.piles, range.value);
  }

  function clear(): void {
    picker.piles = NO_CARDS;
    reset();
    update();
  }

  range.oninput = update;
  update();
  return [
    picker.element,
    result.element,
    row(field("Against a range", range), button("Clear", clear)),
  ];
}

export function equity(): Screen {
  const element = h("div", { class: "narrow tapping" });
  return {
    element,
    async show() {
      const suits = await pokerDeck();
      if (!element.hasChildNodes()) fill(element, ...calculator(suits));
    },
  };
}
