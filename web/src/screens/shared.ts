// A script that came in a link. It runs only when asked, in an engine that sees nothing stored.

import { go } from "../address.ts";
import { aside, button, field, fill, form, h, input, row } from "../dom.ts";
import { Editor } from "../editor.ts";
import { Engine, engine } from "../engine.ts";
import { type Script, scriptIn } from "../link.ts";
import { Output } from "../output.ts";
import { write } from "../receipts.ts";
import { recall, scriptDraftKeys } from "../remembered.ts";
import type { Screen } from "../screen.ts";
import { addressOf, endingOf, runner } from "./scripts.ts";

const APART = "Here it gets an empty log and no files, and nothing is kept.";

export function shared(): Screen {
  let checker: Engine | undefined;
  let running: Engine | undefined;
  const element = h("div", { class: "halves" });

  /** Each link gets parts of its own, so nothing of an earlier one shows in them. */
  function draw({ name, text }: Script): void {
    const output = new Output();
    const { fields, run } = runner(output);
    const note = aside(`It has not run. ${APART}`);
    // The prefix keeps it from taking the place of a script that runs by itself.
    const copy = input({ value: `shared_${name}`, required: true, autocapitalize: "off" });
    const editor = new Editor({
      label: "Shared script",
      ending: () => endingOf(name),
      hasLineNumbers: true,
      keys: [],
      // A check runs the script's macros, so it is kept apart too.
      lint(text) {
        checker ??= new Engine(false);
        return checker.ask("folder.lint", { name, text });
      },
    });

    async function runApart(): Promise<void> {
      const throwaway = new Engine(false);
      running = throwaway;
      note.textContent = APART;
      await run(throwaway, { name, text: editor.text });
      throwaway.close();
    }

    function keep(): Promise<void> {
      return output.attempt(async () => {
        const kept = copy.value.trim();
        const isFree = recall(scriptDraftKeys(kept)[0]) === undefined;
        const receipt =
          isFree && (await engine.ask("folder.save", { name: kept, text: editor.text }));
        if (!receipt) {
          copy.select();
          throw new Error(`you have a script ${kept} already: give the copy another name`);
        }
        // Receipts go when a screen is left, so this one waits for the next.
        addEventListener("hashchange", () => write(async () => receipt), { once: true });
        go(addressOf(kept));
      });
    }

    const right = h(
      "div",
      {},
      note,
      row(button("Run", runApart, { class: "primary" })),
      fields,
      output.element,
      form(keep, row(field("Name of the copy", copy), h("button", {}, "Keep a copy"))),
      aside("A copy that you run under Scripts can read and change your own log."),
    );
    editor.open(text);
    fill(
      element,
      h("div", {}, row(h("h2", {}, `Shared with you: ${name}`)), editor.element),
      right,
    );
  }

  return {
    element,
    async show(rest) {
      running?.stop();
      fill(element);
      draw(scriptIn(rest));
    },
  };
}
