// One step of a course: the task beside an editor.

import { address, go, replaceAddress } from "../address.ts";
import { aside, button, choice, fill, h, row } from "../dom.ts";
import { Editor, presses } from "../editor.ts";
import { engine } from "../engine.ts";
import { Output } from "../output.ts";
import type { Ending, Lesson, Position, Progress } from "../protocol.ts";
import { recall, remember } from "../remembered.ts";
import { lines, prose, withoutBackticks } from "../render.ts";
import { stepper } from "./stepper.ts";

const NO_VALUE = "It ran. To see a value, call your function in a last line of its own.";
const LANGUAGES: [Ending, string][] = [
  ["rhai", "Rhai"],
  ["clj", "Lisp"],
];

export function addressOf(course: string, step?: number): string {
  return `learn/${encodeURIComponent(course)}${step === undefined ? "" : `/${step + 1}`}`;
}

/** How the keys of a course's drafts begin. */
export function draftsOf(course: string): string {
  return `draft ${course} `;
}

/** One hint after another, and at last the solution. */
function helper({ hints, solution }: Lesson): HTMLElement {
  const given = h("div", { class: "hints", role: "status" });
  const name = (): string =>
    given.childElementCount < hints.length ? "Give me a hint" : "Show a solution";
  const more = button(name(), () => {
    const hint = hints[given.childElementCount];
    given.append(hint ? prose(hint) : lines(solution));
    more.textContent = name();
    more.hidden = !hint;
  });
  return h("div", {}, given, more);
}

export async function lesson(
  place: HTMLElement,
  wanted: Partial<Position> & { course: string },
): Promise<void> {
  const asked = address();
  const shown = await engine.ask("learn.open", wanted);
  if (address() !== asked) return;
  const at: Position = { course: wanted.course, step: shown.step, ending: shown.ending };
  const key = `${draftsOf(at.course)}${shown.progress.steps[at.step]?.id} ${at.ending}`;
  let submitted = shown.draft;
  const output = new Output();
  const steps = h("nav", { class: "steps", "aria-label": "Steps" });
  const checkButton = button("Check", check, { class: "primary", title: "Ctrl-Enter" });
  const editor = new Editor({
    label: "Your code",
    ending: () => at.ending,
    hasLineNumbers: true,
    onChange: (text) => remember(key, text),
    lint: (text) => engine.ask("learn.lint", { at, text }),
    keys: [{ key: "Mod-Enter", run: presses(checkButton) }],
  });

  // The language is no part of the address: a step that has only one must not choose it for the next.
  function switchTo(ending: Ending): Promise<void> {
    return output.attempt(() => lesson(place, { ...at, ending }));
  }

  function showSteps(progress: Progress): void {
    const buttons = progress.steps.map(({ id, isPassed }, step) =>
      button(String(step + 1), () => go(addressOf(at.course, step)), {
        class: isPassed ? "won" : undefined,
        title: id,
        "aria-label": `Step ${step + 1}${isPassed ? ", passed" : ""}`,
        "aria-current": step === at.step && "step",
      }),
    );
    fill(steps, ...buttons);
  }

  function check(): Promise<void> {
    editor.mark(null);
    return output.attempt(async () => {
      const text = editor.text;
      const checked = await engine.ask("learn.check", { at, text }, { sink: output });
      submitted = text;
      const { next, praise } = checked.progress;
      showSteps(checked.progress);
      output.add(lines(withoutBackticks(checked.verdict)));
      // An empty draft is none, and keeps a backup's older one from coming back.
      if (checked.isPassed && editor.text === text) remember(key, "");
      if (checked.isPassed && praise) output.add(prose(praise));
      if (checked.isPassed && next !== null) {
        const onward = button("Next step", () => go(addressOf(at.course, next)), {
          class: "primary",
        });
        output.add(row(onward));
        onward.focus();
      }
      output.reveal();
    });
  }

  function run(): Promise<void> {
    editor.mark(null);
    return output.attempt(async () => {
      const value = await engine.ask("learn.run", { at, text: editor.text }, { sink: output });
      if (value) output.add(lines(value));
      if (!output.element.hasChildNodes()) output.add(aside(NO_VALUE));
      output.reveal();
    });
  }

  function trace(): Promise<void> {
    return output.attempt(async () => {
      const traced = await engine.ask("learn.trace", { at, text: editor.text }, { sink: output });
      output.add(stepper(traced, (line) => editor.mark(line)));
      output.reveal();
    });
  }

  /** What is in the editor is checked first, so that the file is never behind it. */
  async function handIn(): Promise<void> {
    if (editor.text !== submitted) await check();
    else output.clear();
    await engine.ask("learn.handIn", { at }, { sink: output }).catch((it) => output.complain(it));
    output.reveal();
  }

  const languages = LANGUAGES.filter(([ending]) => shown.endings.includes(ending));
  const top = row(
    h("h2", { tabindex: -1 }, shown.title),
    steps,
    choice("Language", languages, at.ending, switchTo),
  );
  const texts = [shown.story, shown.task, shown.ideas].filter((text) => text.length > 0);
  const task = h("div", { class: "panel task" }, ...texts.map(prose), helper(shown));
  const actions = row(
    checkButton,
    button("Run", run),
    button("Step through", trace),
    button("Download to hand in", handIn),
  );
  const work = h("div", {}, editor.element, actions, output.element);
  showSteps(shown.progress);
  editor.open(recall(key) || shown.draft);
  fill(place, top, h("div", { class: "halves" }, task, work));
  replaceAddress(place, addressOf(at.course, at.step));
  place.querySelector("h2")?.focus();
}
