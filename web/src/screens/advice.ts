// Advice on ten cards, tapped out of the deck.

import { aside, button, choice, fill, h, row } from "../dom.ts";
import { engine } from "../engine.ts";
import { Output } from "../output.ts";
import type { Card, Seat } from "../protocol.ts";
import { card, prose } from "../render.ts";
import type { Screen } from "../screen.ts";
import { Unsent } from "../unsent.ts";
import { say } from "../words.ts";

const SEATS = ["forehand", "middlehand", "rearhand"] as const;

export function advice(): Screen {
  const unsent = new Unsent<{ cards: string[]; seat: Seat }>("advice");
  const chosen = new Set(unsent.read()?.cards);
  let seat = unsent.read()?.seat ?? "forehand";
  let handSize = 0;
  const heading = h("h2");
  const deck = h("div", { class: "felt deck" });
  const result = h("div", { role: "status" });

  function update(): void {
    unsent.keep({ cards: [...chosen], seat });
    heading.textContent = `${say("tapTen")}: ${chosen.size}/${handSize}`;
    for (const key of deck.querySelectorAll("button"))
      key.ariaPressed = String(chosen.has(key.value));
    // Each hand gets an output of its own, so late advice on an earlier one is never seen.
    const output = new Output({});
    fill(result, output.element);
    if (chosen.size === handSize) void output.attempt(() => advise(output));
  }

  async function advise(output: Output): Promise<void> {
    output.add(aside(say("thinking")));
    const asked = engine.ask("advice.advise", { cards: [...chosen], seat });
    const text = await asked.finally(() => output.clear());
    output.add(h("div", { class: "panel" }, prose(text)));
    output.reveal();
  }

  function key(shown: Card): HTMLElement {
    const toggle = (): void => {
      if (!chosen.delete(shown.code)) {
        if (chosen.size === handSize) return;
        chosen.add(shown.code);
      }
      update();
    };
    return button(card(shown), toggle, { value: shown.code });
  }

  const names = SEATS.map((it): [typeof it, string] => [it, say(it)]);
  const seats = choice(say("seat"), names, seat, (it) => {
    seat = it;
    update();
  });
  const clear = button(say("clear"), () => {
    chosen.clear();
    update();
  });

  return {
    element: h("div", { class: "narrow" }, row(heading, clear), deck, row(seats), result),
    async show() {
      const found = await engine.ask("advice.deck", {});
      handSize = found.handSize;
      fill(deck, ...found.rows.flat().map(key));
      update();
    },
  };
}
