// Scripts: opened, edited, run and shared.

import { aside, button, field, fill, h, input, row, select } from "../dom.ts";
import { Editor, presses } from "../editor.ts";
import { type Engine, engine } from "../engine.ts";
import { linkTo, type Script } from "../link.ts";
import { Output } from "../output.ts";
import type { Ending } from "../protocol.ts";
import { recall, remember } from "../remembered.ts";
import type { Screen } from "../screen.ts";

const NEW = "";

export function endingOf(name: string): Ending {
  return name.endsWith(".clj") ? "clj" : "rhai";
}

/** The fields for what a script is given, and a way to run it with them. */
export function runner(output: Output): {
  fields: HTMLElement;
  run(on: Engine, script: Script): Promise<void>;
} {
  const args = input({ autocapitalize: "off" });
  const lines = h("textarea", { rows: 3, spellcheck: "false" });
  const summary = h("summary", {}, "Arguments and input");
  return {
    fields: h("details", {}, summary, field("Arguments", args), field("Lines to read", lines)),
    run: (on, script) =>
      output.attempt(async () => {
        const given = { ...script, args: args.value, input: lines.value };
        const status = await on.ask("folder.run", given, { sink: output });
        output.add(aside(status === 0 ? "Finished." : `Finished with status ${status}.`));
        output.reveal();
      }),
  };
}

export function scripts(): Screen {
  /** The script that is open, and its text as it is stored. */
  let opened: Script = { name: NEW, text: "" };
  const output = new Output();
  const { fields, run } = runner(output);
  const picker = select([]);
  const name = input({ autocapitalize: "off" });
  const revert = button("Drop my changes", () => {
    if (confirm("Drop your unsaved changes?")) setText(opened.text);
  });
  const runButton = button("Run", () => run(engine, script()), { class: "primary" });
  const saveButton = button("Save", save);
  const editor = new Editor({
    label: "Script",
    ending: () => endingOf(name.value),
    hasLineNumbers: true,
    onChange: keepDraft,
    lint: () => engine.ask("folder.lint", script()),
    keys: [
      { key: "Mod-Enter", run: presses(runButton) },
      { key: "Mod-s", run: presses(saveButton) },
    ],
  });

  function script(): Script {
    return { name: name.value.trim(), text: editor.text };
  }

  function keepDraft(text: string): void {
    revert.hidden = text === opened.text;
    remember(`script ${opened.name}`, revert.hidden ? undefined : text);
  }

  function setText(text: string): void {
    editor.text = text;
    keepDraft(text);
  }

  async function list(): Promise<void> {
    const found = await engine.ask("folder.scripts", {});
    const options = found.map((it) => h("option", { value: it.name }, `${it.name}: ${it.about}`));
    fill(picker, h("option", { value: NEW }, "A new script"), ...options);
    picker.value = opened.name;
  }

  async function open(wanted: string): Promise<void> {
    const text = wanted === NEW ? "" : await engine.ask("folder.open", { name: wanted });
    opened = { name: wanted, text };
    picker.value = wanted;
    name.value = wanted || "mine.rhai";
    setText(recall(`script ${wanted}`) ?? text);
    remember("open script", wanted);
  }

  function save(): Promise<void> {
    return output.attempt(async () => {
      const saved = script();
      await engine.ask("folder.save", { ...saved, mayReplace: saved.name === opened.name });
      remember(`script ${opened.name}`, undefined);
      remember("open script", saved.name);
      opened = saved;
      keepDraft(editor.text);
      await list();
      output.add(aside(`Saved ${saved.name}.`));
    });
  }

  function share(): void {
    const link = input({ readonly: true, value: linkTo(script()) });
    output.clear();
    output.add(field("Copy this link. It holds the script, and nothing of your log", link));
    link.select();
  }

  picker.onchange = () => output.attempt(() => open(picker.value));
  const buttons = row(runButton, saveButton, button("Share as a link", share), revert);
  const left = h("div", {}, row(field("Open", picker), field("Name", name)), editor.element);
  const right = h("div", {}, buttons, fields, output.element);

  return {
    element: h("div", { class: "halves" }, left, right),
    refresh: list,
    async show(rest) {
      const isFirstVisit = picker.length === 0;
      await list();
      const names = [...picker.options].map((option) => option.value);
      const last = [recall("open script"), "tour.rhai"].find((it) => names.some((n) => n === it));
      if (rest) await open(decodeURIComponent(rest));
      else if (isFirstVisit) await open(last ?? NEW);
    },
  };
}
