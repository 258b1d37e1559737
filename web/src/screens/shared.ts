// A script that came in a link. It runs only when asked, in an engine that sees nothing stored.

import { aside, button, h, row } from "../dom.ts";
import { Editor } from "../editor.ts";
import { Engine, engine } from "../engine.ts";
import { scriptIn } from "../link.ts";
import { Output } from "../output.ts";
import type { Screen } from "../screen.ts";
import { endingOf, runner } from "./scripts.ts";

export function shared(): Screen {
  let name = "";
  let checker: Engine | undefined;
  const output = new Output();
  const { fields, run } = runner(output);
  const heading = h("h2");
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
    await run(throwaway, { name, text: editor.text });
    throwaway.close();
  }

  /** The prefix keeps it from taking the place of a script that runs by itself. */
  function keep(): Promise<void> {
    return output.attempt(async () => {
      const kept = `shared_${name}`;
      await engine.ask("folder.save", { name: kept, text: editor.text, mayReplace: false });
      location.hash = `prompt/scripts/${encodeURIComponent(kept)}`;
    });
  }

  const right = h(
    "div",
    {},
    aside("It has not run. Here it gets an empty log and no files, and nothing is kept."),
    row(button("Run", runApart, { class: "primary" }), button("Keep a copy", keep)),
    aside("A copy that you run under Scripts can read and change your own log."),
    fields,
    output.element,
  );

  return {
    element: h("div", { class: "halves" }, h("div", {}, heading, editor.element), right),
    async show(rest) {
      editor.text = "";
      output.clear();
      const script = scriptIn(rest);
      name = script.name;
      heading.textContent = `Shared with you: ${name}`;
      editor.text = script.text;
    },
  };
}
