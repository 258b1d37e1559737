// The prompt: a transcript, and an entry under it.

import { greeting, transcript } from "../conversation.ts";
import { button, h } from "../dom.ts";
import { Editor } from "../editor.ts";
import { engine, type Sink, Unstored, working } from "../engine.ts";
import { Output } from "../output.ts";
import type { PromptState, Text } from "../protocol.ts";
import { recall, remember } from "../remembered.ts";
import { lines } from "../render.ts";
import type { Screen } from "../screen.ts";
import { REPEATS } from "../taps.ts";
import { isFinished, styled } from "../typing.ts";

const MOST_ENTRIES_SHOWN = 400;
const FRESH: PromptState = { label: "> ", ending: "" };
const EXAMPLES = [
  'game_value("JC JS JD AC KC 9C AS 7H QD 8D")',
  "(map card-average [[5 6 7] [1 9]])",
  "chart([3, 8, 4, 12, 9, 15])",
  ":help",
];

export function prompt(): Screen {
  let state = FRESH;
  let history: string[] = [];
  /** How many entries back in the history the editor is, and what it held before. */
  let browsing = { back: 0, unsent: "" };
  let isOpen = false;

  const label = h("span", { class: "label" }, state.label);
  const editor = new Editor({
    label: "Entry",
    ending: () => state.ending,
    onChange: () => (browsing.back = 0),
    keys: [
      { key: "Enter", run: () => isFinished(editor.text, state.ending) && run() },
      { key: "Mod-Enter", run },
      { key: "ArrowUp", run: () => cursorLine() === 1 && browse(1) },
      { key: "ArrowDown", run: () => cursorLine() === editor.view.state.doc.lines && browse(-1) },
      { key: "Ctrl-r", run: search, preventDefault: true },
      { key: "Ctrl-c", run: interrupt },
    ],
  });

  function cursorLine(): number {
    const { doc, selection } = editor.view.state;
    return doc.lineAt(selection.main.head).number;
  }

  function browse(steps: number): boolean {
    const back = browsing.back + steps;
    if (back < 0 || back > history.length) return false;
    browsing = { back, unsent: browsing.back === 0 ? editor.text : browsing.unsent };
    editor.text = history[history.length - back] ?? browsing.unsent;
    return true;
  }

  function search(): boolean {
    const found = history.filter((entry) => entry.includes(editor.text)).reverse();
    editor.offer(0, [...new Set(found)], false);
    return true;
  }

  /** With something selected, Ctrl-C copies. */
  function interrupt(): boolean {
    if (getSelection()?.toString()) return false;
    if (working.engines.has(engine)) engine.stop();
    else editor.text = "";
    return true;
  }

  function run(): boolean {
    const text = editor.text;
    editor.text = "";
    browsing.back = 0;
    if (text.trim()) void enter(text);
    return true;
  }

  function echo(text: string): Text {
    let end = 0;
    const pieces = styled(text, 0, state.ending).map(([style, length]): Text[number] => {
      end += length;
      return [style === "marked" ? "" : style, text.slice(end - length, end)];
    });
    return [...pieces, ["", text.slice(end)]];
  }

  async function enter(text: string): Promise<void> {
    const result = new Output({});
    const typed = h("div", { class: "typed" }, label.cloneNode(true), lines(echo(text.trimEnd())));
    const entry = h("div", { class: "entry", "aria-busy": "true" }, typed, result.element);
    transcript.add(entry);
    if (transcript.element.childElementCount > MOST_ENTRIES_SHOWN) {
      transcript.element.firstElementChild?.remove();
    }
    if (history.at(-1) !== text.trimEnd()) history.push(text.trimEnd());
    examples.remove();
    const sink: Sink = {
      columns: () => result.columns(),
      show(piece) {
        if ("edit" in piece) editor.text = piece.edit;
        else if ("clear" in piece) clear();
        else result.show(piece);
      },
    };
    const clear = (): void => {
      for (const output of [greeting, result]) output.clear();
      while (entry.previousSibling) entry.previousSibling.remove();
      typed.remove();
    };
    const complain = (error: unknown): void => {
      if (error instanceof Unstored && error.fault === "lost") editor.text ||= text;
      result.complain(error);
    };
    // Both are asked at once, so that an entry typed ahead cannot come between them.
    const remembered = engine.ask("prompt.remember", { text }, { sink });
    const entered = engine.ask("prompt.enter", { text }, { sink }).then(setState);
    const [noted, outcome] = await Promise.allSettled([remembered, entered]);
    if (outcome.status === "rejected") complain(outcome.reason);
    // A restart may have come to light in either.
    if (noted.status === "rejected" && !(noted.reason instanceof Unstored)) complain(noted.reason);
    entry.ariaBusy = null;
  }

  function setState(next: PromptState): void {
    state = next;
    label.textContent = state.label;
  }

  /** A key for a touch screen. It leaves the focus, and so the keyboard, where it is. */
  function key(face: string, name: string, press: () => unknown, style = "touch"): HTMLElement {
    const element = button(face, press, { "aria-label": name, class: style, ...REPEATS });
    element.onmousedown = (event) => event.preventDefault();
    return element;
  }

  const examples = h(
    "div",
    { class: "examples" },
    ...EXAMPLES.map((text) => button(text, () => enter(text).then(() => editor.view.focus()))),
  );
  const keys = h(
    "div",
    { class: "keys" },
    key("Tab", "Complete", () => editor.complete()),
    key("↑", "Earlier entry", () => browse(1)),
    key("↓", "Later entry", () => browse(-1)),
    key("↵", "New line", () => editor.startLine()),
    key("Run", "Run", run, "primary"),
  );
  const entry = h("div", { class: "entering" }, label, editor.element, keys);
  const element = h(
    "div",
    { class: "prompt" },
    greeting.element,
    transcript.element,
    examples,
    entry,
  );
  new ResizeObserver(() => entry.scrollIntoView({ block: "nearest" })).observe(element);
  editor.open(recall("entry") ?? "");
  editor.view.dispatch({ selection: { anchor: editor.text.length } });
  addEventListener("pagehide", () => remember("entry", editor.text, "tab"));
  engine.addEventListener("restart", () => setState(FRESH));

  return {
    element,
    async show() {
      editor.view.focus();
      if (isOpen) return;
      isOpen = true;
      const opened = await engine.ask("prompt.open", {}, { sink: greeting });
      history = [...opened.history, ...history];
      setState(opened.state);
    },
  };
}
