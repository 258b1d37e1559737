// The home currency, and the rates that combine the others with it.

import { onAddress } from "../address.ts";
import { aside, button, field, fill, form, h, input, panel, row } from "../dom.ts";
import { engine } from "../engine.ts";
import type { ListedRate } from "../protocol.ts";
import { announce, askFirst, write } from "../receipts.ts";
import { keepFields } from "../unsent.ts";
import { currencyInput } from "./money.ts";

function homeForm(home: HTMLInputElement): HTMLElement {
  const store = (currency: string, isCorrection: boolean): Promise<void> =>
    write((it) => engine.ask("log.setHome", { currency, isCorrection }, it));

  function set(): Promise<void> {
    const old = home.defaultValue;
    const code = home.value.trim().toUpperCase();
    if (old === "" || old === code) return store(code, false);
    return announce(() =>
      askFirst(
        `Nothing is stored yet: the amounts without a currency have counted as ${old}. What are they in?`,
        button(`${code}: ${old} was a mistake`, () => store(code, true)),
        button(`${old}, and new ones in ${code}`, () => store(code, false)),
      ),
    );
  }

  home.required = true;
  return form(set, row(field("Home currency", home), h("button", {}, "Set")));
}

/** For a new rate, or for one in place of the `old`. `done` is called when it is stored or given up. */
function rateForm(old: ListedRate | null, done: () => void): HTMLElement {
  const other = currencyInput(old?.key.currency);
  const price = input({ inputmode: "decimal", required: true, value: old?.price });
  const from = input({ type: "date", value: old?.key.date });
  const { reset } = keepFields(old ? "corrected rate" : "rate", { other, price, from }, old?.words);
  other.required = true;

  function close(): void {
    reset();
    done();
  }

  function set(): Promise<void> {
    const typed = { currency: other.value, price: price.value, date: from.value };
    return write((it) => engine.ask("log.setRate", { old: old?.key ?? null, ...typed }, it), {
      stored: close,
    });
  }

  const fields = [
    field("Other currency", other),
    field("Price of one", price),
    field("From, if not today", from),
  ];
  return form(
    set,
    old && row(h("h3", {}, `Correcting: ${old.words}`)),
    h("div", { class: "grid" }, ...fields),
    row(h("button", {}, old ? "Replace the rate" : "Set the rate"), old && button("Cancel", close)),
  );
}

export function currencies(): {
  element: HTMLElement;
  show(home: string | null, rates: ListedRate[]): void;
} {
  const home = currencyInput();
  const adding = rateForm(null, () => {});
  const rating = h("div");
  const list = h("ul", { class: "rows" });

  function stopCorrecting(): void {
    if (!adding.parentElement) fill(rating, adding);
  }

  function line(rate: ListedRate): HTMLElement {
    const { key, words } = rate;
    const edit = (): void => {
      fill(rating, rateForm(rate, stopCorrecting));
      rating.querySelector<HTMLElement>("[inputmode]")?.focus();
    };
    const remove = (): unknown =>
      write((it) => engine.ask("log.deleteRate", { key }, it), { stored: stopCorrecting });
    const which = `the rate of ${key.currency} from ${key.date}`;
    return h(
      "li",
      {},
      h("span", { class: "what" }, words),
      button("Edit", edit, { "aria-label": `Edit ${which}` }),
      button("Delete", remove, { "aria-label": `Delete ${which}` }),
    );
  }

  // Someone who comes back to set a new rate must not replace an old one.
  onAddress(stopCorrecting);
  return {
    element: panel(
      h("h2", {}, "Currencies"),
      aside(
        "An amount without a currency is in the home currency. With a rate for each other one, all add up to one bankroll.",
      ),
      homeForm(home),
      rating,
      list,
    ),
    show(code, rates) {
      if (home.defaultValue !== (code ?? "")) home.value = home.defaultValue = code ?? "";
      rating.hidden = code === null;
      fill(list, ...rates.map(line));
    },
  };
}
