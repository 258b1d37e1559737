// The sessions, the latest first, and a form for the one that the address names.

import { go, settle } from "../address.ts";
import { aside, button, field, fill, form, h, input, panel, row, submit } from "../dom.ts";
import { engine } from "../engine.ts";
import type { Row } from "../protocol.ts";
import { announce, turn, write, writeForm } from "../receipts.ts";
import type { Screen } from "../screen.ts";
import { HOW_TO_BEGIN, moneyRow } from "./money.ts";

const PAGE = 50;
const ADDRESS = "log/sessions";

function line(session: Row): HTMLElement {
  const edit = (): void => go(`${ADDRESS}/${session.id}`);
  return moneyRow(session, button("Edit", edit, { "aria-label": `Edit session ${session.id}` }));
}

export function sessions(): Screen {
  let count = PAGE;
  /** The end of the open form's address. The form is kept while that holds, with what is typed in it. */
  let opened = "";
  const editing = h("div");
  const overview = h("div");
  const element = h("div", { class: "narrow" }, editing, overview);

  function close(): void {
    opened = "";
    fill(editing);
    overview.hidden = false;
    settle(element, ADDRESS);
  }

  async function open(id: number | null): Promise<void> {
    const fields = (await engine.ask("log.form", { id })).map((it) => {
      const control = it.key === "note" ? h("textarea", { rows: 2 }) : input();
      control.value = it.text;
      // A new session gets all that its form shows, even if midnight has passed since.
      return { ...it, control, first: id === null ? "" : control.value };
    });
    const save = (): unknown => {
      const changed = fields.filter(({ control, first }) => control.value !== first);
      const typed = Object.fromEntries(changed.map(({ key, control }) => [key, control.value]));
      if (id !== null && changed.length === 0) return close();
      return writeForm((given, it) => engine.ask("log.save", { id, ...given }, it), typed, {
        stored: close,
      });
    };
    const remove =
      id !== null &&
      button("Delete", () =>
        write((it) => engine.ask("log.delete", { id }, it), { stored: close }),
      );
    const heading = h("h2", { tabindex: -1 }, id === null ? "A new session" : `Session ${id}`);
    const grid = h("div", { class: "grid" }, ...fields.map((it) => field(it.label, it.control)));
    const actions = row(submit("Save"), button("Cancel", close), remove);
    fill(editing, form(save, panel(heading, grid, actions)));
    overview.hidden = true;
    heading.focus();
  }

  async function refresh(): Promise<void> {
    const { rows, total, lastChange } = await engine.ask("log.sessions", { count });
    const more = (): unknown => {
      count += 4 * PAGE;
      return announce(refresh);
    };
    const add = button("Add a session", () => go(`${ADDRESS}/new`));
    fill(
      overview,
      row(h("h2", {}, total === 1 ? "1 session" : `${total.toLocaleString("en")} sessions`), add),
      total === 0 && aside(HOW_TO_BEGIN),
      h("ul", { class: "rows" }, ...rows.map(line)),
      row(
        total > rows.length && button("Show earlier ones", more),
        lastChange && button(`Take back ${lastChange.words}`, () => turn(lastChange, true)),
      ),
    );
  }

  return {
    element,
    refresh,
    async show(rest) {
      await refresh();
      if (rest === opened) return;
      if (!/^(new|\d{1,15})$/.test(rest)) return close();
      await open(rest === "new" ? null : Number(rest)).catch((error) => {
        close();
        throw error;
      });
      opened = rest;
    },
  };
}
