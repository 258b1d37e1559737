// What has been entered and not yet stored. It survives a reload, and the closing of an app.

import { recall, remember } from "./remembered.ts";

/**
 * The one half-entered thing of this name. `subject` says what it is for, such as a list or a
 * session, so that it never turns up at another.
 */
export class Unsent<Value> {
  private readonly key: string;

  constructor(
    name: string,
    private readonly subject: string | number = "",
  ) {
    this.key = `unsent ${name}`;
  }

  read(): Value | undefined {
    const [subject, value] = JSON.parse(recall(this.key) ?? "[]");
    return subject === this.subject ? value : undefined;
  }

  keep(value: Value): void {
    remember(this.key, JSON.stringify([this.subject, value]));
  }

  /** For when it has been stored, or given up. */
  forget(): void {
    if (this.read() !== undefined) remember(this.key, undefined);
  }
}

type Control = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;
/** What a control began with, and what it holds. */
type Entry = [began: string, holds: string];

function isTick(control: Control): control is HTMLInputElement {
  return control.type === "checkbox";
}

function entryOf(control: Control): Entry {
  if (isTick(control)) return [String(control.defaultChecked), String(control.checked)];
  return ["defaultValue" in control ? control.defaultValue : "", control.value];
}

function enter(control: Control, text: string): void {
  if (isTick(control)) control.checked = text === "true";
  else control.value = text;
}

export interface KeptFields {
  /** For when the form has been stored, or given up. It sets the texts back to their defaults. */
  reset(): void;
}

/**
 * Fills in what was left in a form's controls, and keeps what is entered from now on.
 * A control whose `defaultValue` has changed since shows that instead.
 */
export function keepFields(
  name: string,
  controls: Record<string, Control>,
  subject: string | number = "",
): KeptFields {
  const unsent = new Unsent<Record<string, Entry>>(name, subject);
  const named = Object.entries(controls);

  function keep(): void {
    unsent.keep(Object.fromEntries(named.map(([key, control]) => [key, entryOf(control)])));
  }

  const left = unsent.read() ?? {};
  for (const [key, control] of named) {
    const entry = left[key];
    if (entry?.[0] === entryOf(control)[0]) enter(control, entry[1]);
    control.addEventListener("input", keep);
  }

  return {
    reset() {
      unsent.forget();
      for (const [, control] of named) {
        if ("defaultValue" in control) enter(control, entryOf(control)[0]);
      }
    },
  };
}
