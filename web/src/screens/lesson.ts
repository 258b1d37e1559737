// One step of a course: the task beside an editor.

import { address, go, replaceAddress } from "../address.ts";
import { aside, button, choice, fill, h, row } from "../dom.ts";
import { Editor, presses } from "../editor.ts";
import { engine } from "../engine.ts";
import { Output } from "../output.ts";
import type { Ending, Lesson, Position, Progress, Unchecked } from "../protocol.ts";
import { recall, remember } from "../remembered.ts";
import { lines, prose, withoutBackticks } from "../render.ts";
import { stepper } from "./stepper.ts";

const NO_VALUE = "It ran. To see a value, call your function in a last line of its own.";
const LANGUAGES: [Ending, string][] = [
  ["rhai", "Rhai"],
  ["clj", "Lisp"],
];

export function languageOf(ending: Ending): string | undefined {
  return LANGUAGES.find(([it]) => it === ending)?.[1];
}

export function addressOf(course: string, step?: number): string {
  return `learn/${encodeURIComponent(course)}${step === undefined ? "" : `/${step + 1}`}`;
}

/** How the keys of a course's drafts begin. */
export function draftsOf(course: string): string {
  return `draft ${course} `;
}

function draftKey(course: string, id: string | undefined, ending: Ending): string {
  return `${draftsOf(course)}${id} ${ending}`;
}

/** What was typed in a course's editors, and has not passed. */
function uncheckedIn(course: string, { steps }: Progress): Unchecked[] {
  const unchecked: Unchecked[] = [];
  for (const [step, { id }] of steps.entries()) {
    for (const [ending] of LANGUAGES) {
      const text = recall(draftKey(course, id, ending));
      if (text) unchecked.push({ step, ending, text });
    }
  }
  return unchecked;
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
  const key = draftKey(at.course, shown.progress.steps[at.step]?.id, at.ending);
  /** Under it is the answer that had passed when the draft was typed. */
  const baseKey = `base of ${key}`;
  let submitted = shown.draft;
  let passed = shown.passed;
  /** What the editor held before a button, or a later pass, took its place. */
  let spare = "";
  const output = new Output();
  const steps = h("nav", { class: "steps", "aria-label": "Steps" });
  const checkButton = button("Check", check, { class: "primary", title: "Ctrl-Enter" });
  const editor = new Editor({
    label: "Your code",
    ending: () => at.ending,
    hasLineNumbers: true,
    onChange: keepDraft,
    lint: (text) => engine.ask("learn.lint", { at, text }),
    keys: [{ key: "Mod-Enter", run: presses(checkButton) }],
  });
  const passedButton = button("My passed answer", bringBackPassed);
  const starterButton = button("The starter", () => bringBack(shown.starter));
  const spareButton = button("What I had typed", () => bringBack(spare));

  function keepDraft(text: string): void {
    remember(key, text);
    remember(baseKey, passed?.text ?? "");
    offerTexts();
  }

  /** A button is there only while it would change the editor. */
  function offerTexts(): void {
    const isShown = (text: string): boolean => text.trim() === editor.text.trim();
    passedButton.hidden = !passed || isShown(passed.text);
    starterButton.hidden = isShown(shown.starter);
    spareButton.hidden = !spare || isShown(spare);
  }

  function bringBack(text: string): void {
    const typed = editor.text.trim();
    if (typed !== shown.starter.trim() && typed !== passed?.text.trim()) spare = editor.text;
    editor.text = text;
    keepDraft(text);
    editor.view.focus();
  }

  /** An answer in the other language has no place in this editor, and is shown below it. */
  function bringBackPassed(): void {
    if (passed?.ending === at.ending) {
      bringBack(passed.text);
    } else if (passed) {
      output.clear();
      output.add(aside(`You passed this step in ${languageOf(passed.ending)}:`));
      output.add(lines([["", passed.text.trim()]]));
      output.reveal();
    }
  }

  function openEditor(): void {
    const typed = recall(key);
    const isOlderThanPass = passed?.ending === at.ending && recall(baseKey) !== passed.text;
    editor.open(typed && !isOlderThanPass ? typed : shown.draft);
    if (typed && isOlderThanPass) spare = typed;
    offerTexts();
  }

  // The language is no part of the address: a step that has only one must not choose it for the next.
  function switchTo(ending: Ending): Promise<void> {
    return output.attempt(() => lesson(place, { ...at, ending }));
  }

  function showSteps(progress: Progress): void {
    const buttons = progress.steps.map(({ function: title, isPassed }, step) =>
      button(String(step + 1), () => go(addressOf(at.course, step)), {
        class: isPassed ? "won" : undefined,
        title,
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
      if (checked.isPassed) {
        passed = { ending: at.ending, text: `${text.trim()}\n` };
        // An empty draft is none, and keeps a backup's older one from coming back.
        keepDraft(editor.text === text ? "" : editor.text);
      }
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

  /** What is in the editors is checked first, so that the file is never behind them. */
  async function handIn(): Promise<void> {
    if (editor.text !== submitted) await check();
    else output.clear();
    try {
      const unchecked = uncheckedIn(at.course, shown.progress);
      await engine.ask("learn.handIn", { at, unchecked }, { sink: output });
      showSteps((await engine.ask("learn.open", { course: at.course, step: at.step })).progress);
    } catch (error) {
      output.complain(error);
    }
    output.reveal();
  }

  const languages = LANGUAGES.filter(([ending]) => shown.endings.includes(ending));
  const top = row(
    h("h2", { tabindex: -1 }, shown.title),
    steps,
    choice("Language", languages, at.ending, switchTo),
  );
  const texts = [shown.whichTime ?? shown.story, shown.task, shown.ideas].filter(
    (text) => text.length > 0,
  );
  const task = h("div", { class: "panel task" }, ...texts.map(prose), helper(shown));
  const actions = row(
    checkButton,
    button("Run", run),
    button("Step through", trace),
    button("Download to hand in", handIn),
  );
  const ways = row(passedButton, starterButton, spareButton);
  const work = h("div", {}, editor.element, actions, ways, output.element);
  showSteps(shown.progress);
  openEditor();
  fill(place, top, h("div", { class: "halves" }, task, work));
  replaceAddress(place, addressOf(at.course, at.step));
  place.querySelector("h2")?.focus();
}
