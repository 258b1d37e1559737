// The sessions, the latest first, and a form for the one that the address names.

import { address, go, replaceAddress, returnTo } from "../address.ts";
import { aside, button, field, fill, form, h, input, panel, row, submit } from "../dom.ts";
import { engine, Refusal } from "../engine.ts";
import type { Field, Row } from "../protocol.ts";
import { announce, turn, write, writeForm } from "../receipts.ts";
import type { Screen } from "../screen.ts";
import { type KeptFields, keepFields } from "../unsent.ts";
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
  /** What the form was filled from, and its controls. */
  let fields: (Field & { control: HTMLInputElement | HTMLTextAreaElement; first: string })[] = [];
  let kept: KeptFields | undefined;
  const editing = h("div");
  const overview = h("div");
  const element = h("div", { class: "narrow" }, editing, overview);

  function close(): void {
    kept?.reset();
    kept = undefined;
    opened = "";
    fields = [];
    fill(editing);
    overview.hidden = false;
    replaceAddress(element, ADDRESS);
  }

  /** Coming back from another screen finds a correction open only if something is typed in it. */
  function noteWayBack(): void {
    const isUntouched = fields.every(({ control, first }) => control.value === first);
    returnTo(element, isUntouched ? ADDRESS : address());
  }

  function open(id: number | null, stored: Field[]): void {
    fields = stored.map((it) => {
      const control = it.key === "note" ? h("textarea", { rows: 2 }) : input();
      if (id !== null) control.defaultValue = it.text;
      control.value = it.text;
      control.addEventListener("input", noteWayBack);
      // A new session gets all that its form shows, even if midnight has passed since.
      return { ...it, control, first: id === null ? "" : control.value };
    });
    const controls = Object.fromEntries(fields.map((it) => [it.key, it.control]));
    kept = keepFields("session", controls, id ?? "new");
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
    const heading = h(
      "h2",
      { tabindex: -1 },
      id === null ? "A new session" : `Correcting session ${id}`,
    );
    const hands = id !== null && button("Hands", () => go(`${ADDRESS}/${id}/hands`));
    const grid = h("div", { class: "grid" }, ...fields.map((it) => field(it.label, it.control)));
    const actions = row(submit("Save"), button("Cancel", close), remove);
    const frame = panel(row(heading, hands), grid, actions);
    frame.classList.toggle("correcting", id !== null);
    fill(editing, form(save, frame));
    noteWayBack();
    overview.hidden = true;
    heading.focus();
  }

  function closeIfGone(error: unknown): undefined {
    if (!(error instanceof Refusal)) throw error;
    close();
  }

  /** If the session has changed under the open form, what was typed stays only where it has not. */
  async function followSession(): Promise<void> {
    const [id, old] = [Number(opened), fields];
    const stored = id > 0 && (await engine.ask("log.form", { id }).catch(closeIfGone));
    const texts = (all: Field[]): string => JSON.stringify(all.map((it) => it.text));
    if (!stored || old !== fields || texts(stored) === texts(old)) return;
    open(id, stored);
    editing.prepend(aside("This session has changed since you opened it, and the form with it."));
  }

  async function refresh(): Promise<void> {
    await followSession();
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
      if (rest !== opened) opened = "";
      await refresh();
      if (rest && rest === opened) return;
      if (!/^(new|\d{1,15})$/.test(rest)) return close();
      const id = rest === "new" ? null : Number(rest);
      const stored = await engine.ask("log.form", { id }).catch((error) => {
        close();
        throw error;
      });
      open(id, stored);
      opened = rest;
    },
  };
}
