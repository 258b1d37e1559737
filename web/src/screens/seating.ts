// The forms for a Skat list's names: those of a new list, and a correction.

import { aside, field, form, h, input, panel, submit } from "../dom.ts";
import { engine } from "../engine.ts";
import type { SkatList } from "../protocol.ts";
import { write } from "../receipts.ts";
import { keepFields } from "../unsent.ts";
import { say } from "../words.ts";

function nameInputs(names: string[]): HTMLInputElement[] {
  return names.map((value) => input({ value, autocapitalize: "words" }));
}

function grid(label: string, names: HTMLInputElement[]): HTMLElement {
  return h("div", { class: "grid" }, ...names.map((it, at) => field(`${label} ${at + 1}`, it)));
}

/** `started` is called once the list is stored. */
export function newList(started: () => void): HTMLDetailsElement {
  const names = nameInputs(["", "", "", ""]);
  const isPlain = input({ type: "checkbox" });
  const kept = keepFields("new list", { ...Object.fromEntries(names.entries()), isPlain });

  function start(): Promise<void> {
    const seated = { names: names.map((name) => name.value), isPlain: isPlain.checked };
    return write((it) => engine.ask("list.start", seated, it), {
      name: say("newList"),
      stored() {
        kept.reset();
        // The next list of the evening most often has the same players.
        for (const [seat, name] of names.entries()) name.value = seated.names[seat] ?? "";
        isPlain.checked = seated.isPlain;
        element.open = false;
        started();
      },
    });
  }

  const seating = panel(
    aside(say("seating")),
    grid(say("player"), names),
    h("label", { class: "tick" }, isPlain, say("isPlain")),
    submit(say("start")),
  );
  const element = h("details", {}, h("summary", {}, say("newList")), form(start, seating));
  element.open = names.some((name) => name.value !== "");
  return element;
}

export function renaming({ id, number, players }: SkatList): HTMLDetailsElement {
  const names = nameInputs(players);
  const kept = keepFields("names", Object.fromEntries(names.entries()), id);

  function rename(): Promise<void> {
    const typed = names.map((name) => name.value);
    return write((it) => engine.ask("list.rename", { number, names: typed }, it), {
      name: `${say("corrected")}: ${typed.join(" · ")}`,
      stored() {
        kept.reset();
        element.open = false;
      },
    });
  }

  const fields = panel(aside(say("seatsStay")), grid(say("name"), names), submit(say("saveNames")));
  const element = h("details", {}, h("summary", {}, say("rename")), form(rename, fields));
  element.open = names.some((name) => name.value !== name.defaultValue);
  return element;
}
