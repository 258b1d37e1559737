// The bankroll, the money that moves outside of sessions, and the rates that combine currencies.

import { aside, button, field, fill, form, h, input, panel, row, select, submit } from "../dom.ts";
import { engine } from "../engine.ts";
import type { Row, TransactionKind } from "../protocol.ts";
import { write } from "../receipts.ts";
import { blocks } from "../render.ts";
import type { Screen } from "../screen.ts";
import { keepFields } from "../unsent.ts";
import { currencyInput, moneyRow } from "./money.ts";

const KINDS: TransactionKind[] = ["deposit", "withdrawal", "expense", "bonus"];

function currencies(): { element: HTMLElement; show(home: string | null, rates: string[]): void } {
  const [home, other] = [currencyInput(), currencyInput()];
  const price = input({ inputmode: "decimal", required: true });
  const from = input({ type: "date" });
  const list = h("ul", { class: "rows" });
  home.required = other.required = true;
  const { reset } = keepFields("rate", { other, price, from });
  const setHome = (): unknown =>
    write((it) => engine.ask("log.setHome", { currency: home.value }, it));
  const setRate = (): unknown => {
    const typed = { currency: other.value, price: price.value, date: from.value };
    return write((it) => engine.ask("log.setRate", typed, it), { stored: reset });
  };
  const fields = [
    field("Other currency", other),
    field("Price of one", price),
    field("From, if not today", from),
  ];
  const rating = form(
    setRate,
    h("div", { class: "grid" }, ...fields),
    h("button", {}, "Set the rate"),
  );
  return {
    element: panel(
      h("h2", {}, "Currencies"),
      aside(
        "An amount without a currency is in the home currency. With a rate for each other one, all add up to one bankroll.",
      ),
      form(setHome, row(field("Home currency", home), h("button", {}, "Set"))),
      rating,
      list,
    ),
    show(code, rates) {
      if (home.defaultValue !== (code ?? "")) home.value = home.defaultValue = code ?? "";
      rating.hidden = code === null;
      fill(list, ...rates.map((rate) => h("li", {}, rate)));
    },
  };
}

export function bankroll(): Screen {
  const balance = h("div");
  const list = h("ul", { class: "rows" });
  const kind = select(KINDS.map((it) => [it, it]));
  const amount = input({ inputmode: "decimal", required: true });
  const currency = currencyInput();
  const date = input({ type: "date" });
  const note = input();
  const { reset } = keepFields("transaction", { kind, amount, currency, date, note });
  const exchange = currencies();

  function add(): unknown {
    const typed = {
      amount: amount.value,
      currency: currency.value,
      date: date.value,
      note: note.value,
    };
    const chosen = KINDS[kind.selectedIndex];
    return (
      chosen &&
      write((it) => engine.ask("log.transact", { kind: chosen, ...typed }, it), {
        stored: reset,
      })
    );
  }

  function line(transaction: Row): HTMLElement {
    const { id } = transaction;
    const remove = (): unknown => write((it) => engine.ask("log.deleteTransaction", { id }, it));
    return moneyRow(
      transaction,
      button("Delete", remove, { "aria-label": `Delete transaction ${id}` }),
    );
  }

  async function show(): Promise<void> {
    const found = await engine.ask("log.transactions", {});
    currency.placeholder = found.home ?? "";
    fill(balance, blocks(found.balance));
    fill(list, ...found.rows.map(line));
    exchange.show(found.home, found.rates);
  }

  const fields = [
    field("Kind", kind),
    field("Amount", amount),
    field("Currency", currency),
    field("Date, if not today", date),
    field("Note", note),
  ];
  const adding = form(add, panel(h("div", { class: "grid" }, ...fields), submit("Add")));
  const element = h("div", { class: "narrow" }, balance, adding, exchange.element, list);
  return { element, show, refresh: show };
}
