// The form for one poker hand, new or corrected.

import { button, field, form, h, input, row, submit } from "../dom.ts";
import { engine } from "../engine.ts";
import type { Card, NotedHand, Piles } from "../protocol.ts";
import { write } from "../receipts.ts";
import { keepFields, Unsent } from "../unsent.ts";
import { LiveEquity } from "./equity.ts";
import { CardPicker, hasGap, NO_CARDS } from "./piles.ts";

const POSITIONS = ["BTN", "SB", "BB", "UTG", "MP", "HJ", "CO"];

/** Without a `stored` hand, it is for a new one. `leave` is called when it is done with. */
export function handForm(
  suits: Card[][],
  session: number,
  stored: NotedHand | undefined,
  leave: () => void,
): HTMLElement {
  const at = stored?.at ?? null;
  const began = stored?.form;
  // A phone's keypad may have no minus, so a loss has a field of its own.
  const won = input({ inputmode: "decimal", value: began?.won });
  const lost = input({ inputmode: "decimal", value: began?.lost });
  const pot = input({ inputmode: "decimal", value: began?.pot });
  const position = input({ autocapitalize: "characters", value: began?.position });
  const note = input({ value: began?.note });

  const name = stored ? "corrected hand" : "hand";
  const subject = JSON.stringify([session, at]);
  const unsent = new Unsent<Piles>(`cards of ${name}`, subject);
  const kept = keepFields(name, { won, lost, pot, position, note }, subject);
  const equity = new LiveEquity(false);
  const picker = new CardPicker(suits, unsent.read() ?? began?.piles ?? NO_CARDS, () => {
    unsent.keep(picker.piles);
    equity.follow(picker.piles);
  });
  equity.follow(picker.piles);

  function close(): void {
    unsent.forget();
    kept.reset();
    leave();
  }

  function save(): Promise<void> {
    const typed = {
      piles: picker.piles,
      won: won.value,
      lost: lost.value,
      pot: pot.value,
      position: position.value,
      note: note.value,
    };
    return write(
      async (extras) => {
        if (hasGap(typed.piles))
          throw new Error("a card is missing: tap it, or take off those after the gap");
        return engine.ask("hands.save", { session, at, typed }, extras);
      },
      { stored: close },
    );
  }

  const remove =
    at &&
    button("Delete", () =>
      write((it) => engine.ask("hands.delete", { session, at }, it), { stored: close }),
    );
  const element = form(
    save,
    at && row(h("h2", {}, `Correcting hand ${at.place}`)),
    picker.element,
    equity.element,
    row(field("Won", won), field("Lost", lost), submit(at ? "Replace" : "Save")),
    row(field("Pot", pot), field("Position", position, POSITIONS)),
    row(field("Note", note)),
    row(button("Cancel", close), remove),
  );
  element.className = "tapping";
  return element;
}
