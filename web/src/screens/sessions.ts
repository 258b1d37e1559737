// The sessions, the latest first, and a form to correct or add one.

import { aside, button, field, fill, form, h, input, panel, row, submit } from "../dom.ts";
import { engine } from "../engine.ts";
import type { Receipt, Row } from "../protocol.ts";
import type { Screen } from "../screen.ts";
import { HOW_TO_BEGIN, moneyRow, Receipts } from "./receipt.ts";

const PAGE = 50;

export function sessions(): Screen {
  let count = PAGE;
  const receipt = new Receipts(show);
  const editing = h("div");
  const overview = h("div");

  function close(): void {
    fill(editing);
    overview.hidden = false;
  }

  async function write(ask: (extras: { sink: Receipts }) => Promise<Receipt>): Promise<void> {
    if (await receipt.write(() => ask({ sink: receipt }))) close();
  }

  async function open(id: number | null): Promise<void> {
    const fields = (await engine.ask("log.form", { id })).map((it) => {
      const control = it.key === "note" ? h("textarea", { rows: 2 }) : input();
      control.value = it.text;
      return { ...it, control, first: control.value };
    });
    const save = (): unknown => {
      const changed = fields.filter(({ control, first }) => control.value !== first);
      const typed = Object.fromEntries(changed.map(({ key, control }) => [key, control.value]));
      if (id !== null && changed.length === 0) return close();
      return write((it) => engine.ask("log.save", { id, typed }, it));
    };
    const remove =
      id !== null && button("Delete", () => write((it) => engine.ask("log.delete", { id }, it)));
    const heading = h("h2", { tabindex: -1 }, id === null ? "A new session" : `Session ${id}`);
    const grid = h("div", { class: "grid" }, ...fields.map((it) => field(it.label, it.control)));
    const actions = row(submit("Save"), button("Cancel", close), remove);
    fill(editing, form(save, panel(heading, grid, actions)));
    overview.hidden = true;
    heading.focus();
  }

  function line(session: Row): HTMLElement {
    const edit = (): unknown => receipt.attempt(() => open(session.id));
    return moneyRow(session, button("Edit", edit, { "aria-label": `Edit session ${session.id}` }));
  }

  async function show(): Promise<void> {
    const { rows, total, lastChange } = await engine.ask("log.sessions", { count });
    const more = (): unknown => {
      count += 4 * PAGE;
      return receipt.attempt(show);
    };
    const add = button("Add a session", () => receipt.attempt(() => open(null)));
    fill(
      overview,
      row(h("h2", {}, total === 1 ? "1 session" : `${total.toLocaleString("en")} sessions`), add),
      total === 0 && aside(HOW_TO_BEGIN),
      h("ul", { class: "rows" }, ...rows.map(line)),
      row(
        total > rows.length && button("Show earlier ones", more),
        lastChange && receipt.undo(lastChange, `Take back ${lastChange.words}`),
      ),
    );
  }

  const element = h("div", { class: "narrow" }, receipt.element, editing, overview);
  return { element, show, refresh: show };
}
