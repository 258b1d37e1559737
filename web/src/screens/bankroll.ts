// The bankroll, and the money that moves outside of sessions.

import { button, field, fill, form, h, input, panel, select, submit } from "../dom.ts";
import { engine } from "../engine.ts";
import type { Row, TransactionKind } from "../protocol.ts";
import { blocks } from "../render.ts";
import type { Screen } from "../screen.ts";
import { moneyRow, Receipts } from "./receipt.ts";

export function bankroll(): Screen {
  const receipt = new Receipts(show);
  const balance = h("div");
  const list = h("ul", { class: "rows" });
  let kinds: TransactionKind[] = [];
  const kind = select([]);
  const amount = input({ inputmode: "decimal", required: true });
  const date = input({ type: "date" });
  const note = input();

  async function add(): Promise<void> {
    const typed = { amount: amount.value, date: date.value, note: note.value };
    const chosen = kinds[kind.selectedIndex];
    if (!chosen) return;
    if (await receipt.write((it) => engine.ask("log.transact", { kind: chosen, ...typed }, it))) {
      amount.value = note.value = "";
    }
  }

  function line(transaction: Row): HTMLElement {
    const { id } = transaction;
    const remove = (): unknown =>
      receipt.write((it) => engine.ask("log.deleteTransaction", { id }, it));
    const name = { "aria-label": `Delete transaction ${id}` };
    return moneyRow(transaction, button("Delete", remove, name));
  }

  async function show(): Promise<void> {
    const found = await engine.ask("log.transactions", {});
    kinds = found.kinds;
    if (kind.length === 0) fill(kind, ...kinds.map((name) => h("option", {}, name)));
    fill(balance, blocks(found.balance));
    fill(list, ...found.rows.map(line));
  }

  const fields = [field("Kind", kind), field("Amount", amount), field("Date, if not today", date)];
  const grid = h("div", { class: "grid" }, ...fields, field("Note", note));
  const adding = form(add, panel(grid, submit("Add")));
  const element = h("div", { class: "narrow" }, balance, adding, receipt.element, list);
  return { element, show, refresh: show };
}
