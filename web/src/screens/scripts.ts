// Scripts: opened, edited, run and shared.

import { go, replaceAddress } from "../address.ts";
import { aside, button, field, fill, h, input, row, select } from "../dom.ts";
import { Editor, presses } from "../editor.ts";
import { type Engine, engine } from "../engine.ts";
import { linkTo, type Script } from "../link.ts";
import { Output } from "../output.ts";
import type { Ending } from "../protocol.ts";
import { announce, askFirst, confirmWrite } from "../receipts.ts";
import { recall, remember, scriptDraftKeys } from "../remembered.ts";
import type { Screen } from "../screen.ts";

const NEW = "";
/** No script's name, as it has no ending. */
const NEW_ADDRESS = "new";
const FIRST_NAME = "mine.rhai";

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
        const given = { ...script, args: args.value, input: lines.value, isShared: on !== engine };
        const status = await on.ask("folder.run", given, { sink: output });
        output.add(aside(status === 0 ? "Finished." : `Finished with status ${status}.`));
        output.reveal();
      }),
  };
}

/** A script as it was opened. One that is not there yet has no text. */
interface Opened {
  name: string;
  text: string | null;
}

function setDraft(of: string, values: (string | undefined)[]): void {
  for (const [at, key] of scriptDraftKeys(of).entries()) remember(key, values[at]);
}

export function addressOf(name: string): string {
  return `prompt/scripts/${encodeURIComponent(name || NEW_ADDRESS)}`;
}

export function scripts(): Screen {
  /** Its text is the one that the editor's grew from. */
  let opened: Opened | undefined;
  /** The name in the address, which may change again while a script is being opened. */
  let latest = NEW;
  const output = new Output();
  const { fields, run } = runner(output);
  const picker = select([]);
  const name = input({ autocapitalize: "off" });
  const revert = button("Drop my changes", () => output.attempt(dropChanges), { hidden: true });
  const runButton = button("Run", () => run(engine, script()), { class: "primary" });
  const saveButton = button("Save", saveUnlessDrafted);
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

  function isChanged(): boolean {
    const began = (opened?.text ?? "").replace(/\r\n?/g, "\n");
    return editor.text !== began || name.value !== (opened?.name || FIRST_NAME);
  }

  function keepDraft(): void {
    if (!opened) return;
    revert.hidden = !isChanged();
    setDraft(opened.name, revert.hidden ? [] : [editor.text, name.value, opened.text ?? undefined]);
  }

  /** Gives the text that is stored under this name, if there is one. */
  async function look(wanted: string): Promise<string | null> {
    const found = await engine.ask("folder.scripts", {});
    const options = found.map((it) =>
      h("option", { value: it.name }, [it.name, it.about].filter(Boolean).join(": ")),
    );
    const isThere = found.some((it) => it.name === wanted);
    fill(picker, h("option", { value: NEW }, "A new script"), ...options);
    picker.value = found.some((it) => it.name === latest) ? latest : NEW;
    return isThere ? engine.ask("folder.open", { name: wanted }) : null;
  }

  async function open(wanted: string): Promise<void> {
    const stored = await look(wanted);
    if (wanted !== latest) return;
    element.hidden = false;
    const [draft, draftName, base] = scriptDraftKeys(wanted).map(recall);
    const isAnother = opened?.name !== wanted;
    opened = { name: wanted, text: base ?? stored };
    name.value = draftName ?? (wanted || FIRST_NAME);
    if (isAnother) output.clear();
    if (isAnother || editor.text !== (draft ?? stored)) editor.open(draft ?? stored ?? "");
    revert.hidden = !isChanged();
    if (isAnother && wanted !== NEW && stored === null)
      output.add(aside(`There is no ${wanted} yet.`));
    if (isAnother && stored !== null && opened.text !== stored) {
      output.add(
        aside(
          `This is an unsaved draft, and ${wanted} has been saved since. Drop your changes to see that.`,
        ),
      );
    }
    remember("open script", wanted);
  }

  async function dropChanges(): Promise<void> {
    if (!opened || !confirm("Drop your unsaved changes?")) return;
    setDraft(opened.name, []);
    await open(opened.name);
  }

  /** Unless it has changes of its own, the editor follows what is stored. */
  async function refresh(): Promise<void> {
    const shown = opened;
    const stored = shown ? await look(shown.name) : null;
    if (!shown || shown !== opened || stored === shown.text || isChanged()) return;
    opened = { ...shown, text: stored };
    if (stored === null) keepDraft();
    else editor.text = stored;
  }

  /** Undoing a save leaves its text in the editor, as a draft. */
  function keepUnsaved(saved: Script, isUndone: boolean): void {
    const draft = recall(scriptDraftKeys(saved.name)[0]);
    const text = !isUndone && draft === saved.text ? undefined : (draft ?? saved.text);
    setDraft(saved.name, [text]);
    if (opened?.name !== saved.name) return;
    opened = undefined;
    void open(saved.name).catch((error) => output.complain(error));
  }

  /** Saving under another script's name would end that one's draft. */
  function saveUnlessDrafted(): Promise<void> {
    const saved = script();
    const draft = recall(scriptDraftKeys(saved.name)[0]);
    const isOwn = saved.name === opened?.name || saved.name === NEW;
    if (isOwn || draft === undefined || draft === saved.text) return save();
    return announce(() =>
      askFirst(
        `Nothing is saved yet: you have unsaved changes to ${saved.name}. Give this one another name, or:`,
        button("Drop those changes", () => save()),
      ),
    );
  }

  /** With `replaced`, it saves over that text. */
  function save(replaced?: string): Promise<void> {
    return announce(async () => {
      const [saved, from] = [script(), opened];
      const base = replaced ?? (saved.name === from?.name ? from.text : null);
      const receipt = await engine.ask("folder.save", { ...saved, base });
      if (!receipt) {
        const other = await engine.ask("folder.open", { name: saved.name });
        const why =
          base === null ? "is there already" : "has been changed elsewhere since you opened it";
        const words = `Nothing is saved yet: ${saved.name} ${why}. Give yours another name, or:`;
        return askFirst(
          words,
          button("Replace it", () => save(other)),
        );
      }
      if (from) setDraft(from.name, []);
      if (from === opened) {
        opened = saved;
        latest = saved.name;
        name.value = saved.name;
        keepDraft();
        remember("open script", saved.name);
        replaceAddress(element, addressOf(saved.name));
      }
      await confirmWrite(receipt, { turned: (isUndone) => keepUnsaved(saved, isUndone) });
    });
  }

  function share(): void {
    const link = input({ readonly: true, value: linkTo(script()) });
    output.clear();
    output.add(field("Copy this link. It holds the script, and nothing of your log", link));
    link.select();
  }

  picker.onchange = () => go(addressOf(picker.value));
  name.oninput = keepDraft;
  const buttons = row(runButton, saveButton, button("Share as a link", share), revert);
  const left = h("div", {}, row(field("Open", picker), field("Name", name)), editor.element);
  const element = h(
    "div",
    { class: "halves", hidden: true },
    left,
    h("div", {}, buttons, fields, output.element),
  );

  return {
    element,
    refresh,
    async show(rest) {
      const named = rest === NEW_ADDRESS ? NEW : decodeURIComponent(rest);
      latest = rest ? named : (recall("open script") ?? "tour.rhai");
      replaceAddress(element, addressOf(latest));
      await (latest === opened?.name && isChanged() ? refresh() : open(latest));
    },
  };
}
