// CodeMirror, with the engine's colours, indentation, completion and hints.

import {
  acceptCompletion,
  autocompletion,
  type CompletionResult,
  startCompletion,
} from "@codemirror/autocomplete";
import { history, historyKeymap, standardKeymap } from "@codemirror/commands";
import { type Diagnostic, forEachDiagnostic, linter } from "@codemirror/lint";
import { EditorState, type Extension, StateEffect, StateField } from "@codemirror/state";
import {
  Decoration,
  type DecorationSet,
  EditorView,
  type KeyBinding,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { complete, hint } from "./conversation.ts";
import { h } from "./dom.ts";
import type { Ending, Underline } from "./protocol.ts";
import { indentation, styled } from "./typing.ts";

export interface EditorOptions {
  label: string;
  ending(): Ending;
  keys: KeyBinding[];
  hasLineNumbers?: boolean;
  onChange?(text: string): void;
  lint?(text: string): Promise<Underline[]>;
}

const HINT_DELAY_MILLISECONDS = 120;
const LINT_DELAY_MILLISECONDS = 600;

const markLine = StateEffect.define<number | null>();
const markedLine = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(marks, { effects, docChanged, newDoc }) {
    const line = effects.find((effect) => effect.is(markLine))?.value;
    if (line === undefined && !docChanged) return marks;
    if (!line || line > newDoc.lines) return Decoration.none;
    return Decoration.set(Decoration.line({ class: "traced" }).range(newDoc.line(line).from));
  },
  provide: (field) => EditorView.decorations.from(field),
});

export class Editor {
  readonly element: HTMLElement;
  readonly view: EditorView;
  private readonly hintLine = h("div", { class: "hint" });
  private readonly findingLine = h("div", { class: "finding", role: "status" });
  private readonly extensions: Extension[];
  private hintTimer: number | undefined;
  private menu: CompletionResult | null = null;

  constructor(private readonly options: EditorOptions) {
    this.extensions = [
      keymap.of([
        ...options.keys,
        { key: "Enter", run: () => this.startLine(), shift: () => this.startLine() },
        { key: "Alt-Enter", run: () => this.startLine() },
        { key: "Tab", run: () => this.complete() },
        ...standardKeymap,
        ...historyKeymap,
      ]),
      history(),
      autocompletion({ activateOnTyping: false, icons: false, override: [() => this.takeMenu()] }),
      markedLine,
      options.lint ? linter(() => this.findings(), { delay: LINT_DELAY_MILLISECONDS }) : [],
      options.hasLineNumbers ? lineNumbers() : [],
      EditorView.lineWrapping,
      EditorView.contentAttributes.of({ "aria-label": options.label }),
      EditorView.decorations.compute(["doc", "selection"], ({ doc, selection }) =>
        colours(doc.toString(), selection.main.head, options.ending()),
      ),
      EditorView.inputHandler.of((_, from, to, typed) => this.closeBlock(from, to, typed)),
      EditorView.updateListener.of(({ docChanged, transactions }) => {
        this.showFindingAtCursor();
        if (!docChanged) return;
        this.hintSoon();
        if (!transactions.some((it) => it.isUserEvent("open"))) options.onChange?.(this.text);
      }),
    ];
    this.view = new EditorView({ extensions: this.extensions });
    this.element = h("div", { class: "editor" }, this.view.dom, this.hintLine, this.findingLine);
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  /** Setting it counts as no change by the user. */
  set text(text: string) {
    const changes = this.view.state.changes({ from: 0, to: this.text.length, insert: text });
    this.view.dispatch({ changes, selection: { anchor: changes.newLength }, userEvent: "open" });
  }

  /** Another document, which Ctrl-Z cannot leave. */
  open(doc: string): void {
    this.view.setState(EditorState.create({ doc, extensions: this.extensions }));
    this.hintLine.textContent = this.findingLine.textContent = "";
  }

  private get beforeCursor(): string {
    return this.view.state.sliceDoc(0, this.view.state.selection.main.from);
  }

  mark(line: number | null): void {
    this.view.dispatch({ effects: markLine.of(line) });
  }

  startLine(): boolean {
    const spaces = indentation(this.beforeCursor, 0, this.options.ending()) ?? "";
    this.view.dispatch(this.view.state.replaceSelection(`\n${spaces}`), { scrollIntoView: true });
    return true;
  }

  /** With no word before the cursor it does nothing, so that Tab can move on to the next control. */
  complete(): boolean {
    if (acceptCompletion(this.view)) return true;
    const before = this.beforeCursor;
    if (!/[^\s;)\]}]$|^:\w+ $/.test(before)) return false;
    void complete(before).then(({ typed, words }) => {
      if (before !== this.beforeCursor || words.length === 0) return;
      const from = before.length - typed.length;
      const shared = words.reduce(sharedStart);
      if (shared.length >= typed.length) this.replace(from, before.length, shared);
      if (words.length > 1) this.offer(from, words, true);
    });
    return true;
  }

  /** Opens a menu of texts, each to replace what stands between `from` and the cursor. */
  offer(from: number, texts: string[], filter: boolean): void {
    const options = texts.map((label) => ({ label }));
    this.menu = filter ? { from, options, validFor: /^[^\s()]*$/ } : { from, options, filter };
    startCompletion(this.view);
  }

  private takeMenu(): CompletionResult | null {
    const menu = this.menu;
    this.menu = null;
    return menu && menu.from <= this.beforeCursor.length ? menu : null;
  }

  private replace(from: number, to: number, insert: string): void {
    const selection = { anchor: from + insert.length };
    this.view.dispatch({ changes: { from, to, insert }, selection, userEvent: "input" });
  }

  /** A bracket that closes a block at the start of a line moves out by one level. */
  private closeBlock(from: number, to: number, typed: string): boolean {
    const line = this.view.state.doc.lineAt(from);
    if (!/^[)\]}]$/.test(typed) || line.number === 1 || line.text.trim() !== "") return false;
    const before = this.view.state.sliceDoc(0, line.from - 1);
    const spaces = indentation(before, 1, this.options.ending());
    if (spaces !== undefined) this.replace(line.from, to, spaces + typed);
    return spaces !== undefined;
  }

  private async findings(): Promise<Diagnostic[]> {
    if (!this.element.isConnected) return [];
    const found = await this.options.lint?.(this.text).catch(() => undefined);
    return (found ?? []).map((it) => ({ ...it, severity: it.isWarning ? "warning" : "error" }));
  }

  /** A finger cannot hover, so the finding on the cursor's line is written below the text. */
  private showFindingAtCursor(): void {
    const { doc, selection } = this.view.state;
    const line = doc.lineAt(selection.main.head);
    let words = "";
    forEachDiagnostic(this.view.state, ({ message }, from) => {
      if (from >= line.from && from <= line.to) words ||= message;
    });
    if (this.findingLine.textContent !== words) this.findingLine.textContent = words;
  }

  private hintSoon(): void {
    clearTimeout(this.hintTimer);
    if (!this.view.hasFocus || this.text === "") {
      this.hintLine.replaceChildren();
      return;
    }
    this.hintTimer = setTimeout(async () => {
      const before = this.beforeCursor;
      const found = await hint(before);
      if (before === this.beforeCursor) this.hintLine.textContent = found;
    }, HINT_DELAY_MILLISECONDS);
  }
}

/** For a key that stands for a button. */
export function presses(button: HTMLElement): () => boolean {
  return () => {
    button.click();
    return true;
  };
}

function colours(text: string, cursor: number, ending: Ending): DecorationSet {
  let end = 0;
  const marks = styled(text, cursor, ending).flatMap(([style, length]) => {
    end += length;
    return style ? [Decoration.mark({ class: style }).range(end - length, end)] : [];
  });
  return Decoration.set(marks);
}

function sharedStart(one: string, other: string): string {
  const differing = [...one].findIndex((letter, index) => letter !== [...other][index]);
  return differing < 0 ? one : [...one].slice(0, differing).join("");
}
