// The bankroll, and the money that moves outside of sessions.

import { button, field, fill, form, h, input, panel, select, submit } from "../dom.ts";
import { engine } from "../engine.ts";
import type { Row, TransactionKind } from "../protocol.ts";
import { write } from "../receipts.ts";
import { blocks } from "../render.ts";
import type { Screen } from "../screen.ts";
import { keepFields } from "../unsent.ts";
import { currencies } from "./currencies.ts";
import { currencyInput, moneyRow } from "./money.ts";

const KINDS: TransactionKind[] = ["deposit", "withdrawal", "expense", "bonus"];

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
  const element = h("div", { class: "narrow" }, balance, adding, list, exchange.element);
  return { element, show, refresh: show };
}
