// A reload that keeps what was typed. An app on the home screen has no button of its own for one.

import { button } from "./dom.ts";
import { recall, remember } from "./remembered.ts";
import { say } from "./words.ts";

const KEY = "fields";

type Field = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

/** Those of the screen in view. The editors keep their own drafts. */
function fields(): [label: string, field: Field][] {
  const all = [...document.querySelectorAll<Field>(".field > :is(input, textarea, select)")];
  return all.map((field) => [field.labels?.[0]?.textContent ?? "", field]);
}

export function reloadButton(): HTMLElement {
  return button(say("reload"), () => {
    const typed = Object.fromEntries(fields().map(([label, field]) => [label, field.value]));
    remember(KEY, JSON.stringify(typed), "tab");
    location.reload();
  });
}

export function refillFields(): void {
  const typed: Record<string, string> = JSON.parse(recall(KEY) ?? "{}");
  remember(KEY, undefined, "tab");
  for (const [label, field] of fields()) {
    const value = typed[label];
    if (value === undefined) continue;
    field.value = value;
    field.dispatchEvent(new Event("input"));
  }
}
