// The receipt of the last write, in view wherever the screen is scrolled to, with its Undo.

import { address, onAddress } from "./address.ts";
import { button, type Child, fill, h, row } from "./dom.ts";
import { engine } from "./engine.ts";
import { Output } from "./output.ts";
import type { Change, Doubt, Receipt, Saved, Typed } from "./protocol.ts";
import { prose } from "./render.ts";
import { say } from "./words.ts";

export interface Writing {
  /** What the write is called, if not by the log's own words. It heads the receipt. */
  name?: string;
  /** Called once it is stored, before the screen is redrawn. */
  stored?(): void;
  /** Called after Undo, and after Put back. */
  turned?(isUndone: boolean): void;
}

type Ask<Reply> = (extras: { sink: Output }) => Promise<Reply>;

const output = new Output({});
const closer = h("span");
const element = h(
  "div",
  { class: "receipts", role: "status", hidden: true },
  closer,
  output.element,
);
let question: HTMLElement | undefined;
let redraw: () => unknown = () => {};

/** `refresh` redraws the screen in view. */
export function receipts(refresh: () => unknown): HTMLElement {
  redraw = refresh;
  addEventListener("hashchange", ({ oldURL }) => {
    const screenOf = (place: string): string => place.split("/").slice(0, 2).join();
    if (screenOf(new URL(oldURL).hash.slice(1)) !== screenOf(address())) output.clear();
  });
  // A question is about the form as it was, so it goes when that changes.
  onAddress(() => question?.remove());
  for (const edit of ["input", "change"]) addEventListener(edit, () => question?.remove());
  // WebKit does not notice when a style's `:has(:empty)` stops holding.
  const hideIfEmpty = (): unknown => (element.hidden = !output.element.hasChildNodes());
  new MutationObserver(hideIfEmpty).observe(output.element, { childList: true });
  // The page grows by as much as they cover, so that all of it can still be reached.
  const { style } = document.documentElement;
  new ResizeObserver(() => style.setProperty("--receipts", `${element.offsetHeight}px`)).observe(
    element,
  );
  return element;
}

/** Shows what `work` adds in the last receipt's place, or why it failed. */
export function announce(work: (output: Output) => unknown): Promise<void> {
  fill(
    closer,
    button("✕", () => output.clear(), { "aria-label": say("close") }),
  );
  return output.attempt(() => work(output));
}

/** For a screen that turns to something else, where Undo would seem to be about that. */
export function dismissReceipt(): void {
  output.clear();
}

/** The receipt goes if it is in the way of a control that is about to be needed. */
export function uncover(control: Element): void {
  const covered = element.getBoundingClientRect();
  const needed = control.getBoundingClientRect();
  if (needed.bottom > covered.top && needed.left < covered.right) dismissReceipt();
}

/** Asks before a write. */
export function askFirst(words: string, ...answers: HTMLElement[]): void {
  question = h("div", {}, h("p", {}, words), row(...answers));
  output.add(question);
}

function show(text: Child[], action: Child): Promise<unknown> {
  output.add(h("div", { class: "receipt" }, action, ...text));
  return Promise.resolve(redraw());
}

function turner(change: Change, isUndone: boolean, writing: Writing): HTMLElement {
  const label = say(isUndone ? "putBack" : "undo");
  return button(label, () => turn(change, !isUndone, writing), {
    title: writing.name ?? change.words,
  });
}

/** Takes a change back, or puts it back. */
export function turn(change: Change, isUndone: boolean, writing: Writing = {}): Promise<void> {
  return announce(async () => {
    // What is put back is a new change to the log.
    const back = await engine.ask(isUndone ? "undo" : "putBack", { change }, { sink: output });
    writing.turned?.(isUndone);
    const words = `${say(isUndone ? "undone" : "isBack")} – ${writing.name ?? change.words}`;
    await show([words], turner(back ?? change, isUndone, writing));
  });
}

export function confirmWrite({ said, change }: Receipt, writing: Writing = {}): Promise<unknown> {
  writing.stored?.();
  const heading = writing.name && h("b", {}, writing.name);
  return show([heading, prose(said)], change && turner(change, false, writing));
}

export function write(ask: Ask<Receipt>, writing: Writing = {}): Promise<void> {
  return announce(async () => confirmWrite(await ask({ sink: output }), writing));
}

/** As `write`, for a form whose times the engine may doubt. Then it asks first. */
export function writeForm(
  ask: (form: { typed: Typed; isSure: boolean }, extras: { sink: Output }) => Promise<Saved>,
  typed: Typed,
  writing: Writing = {},
): Promise<void> {
  const send = (typed: Typed, isSure: boolean): Promise<void> =>
    announce(async () => {
      const saved = await ask({ typed, isSure }, { sink: output });
      await ("question" in saved ? askAbout(saved) : confirmWrite(saved, writing));
    });
  function askAbout({ question, readings }: Doubt): void {
    const others = readings.map(([words, other]) =>
      button(`I mean ${words}`, () => send(other, true)),
    );
    const asTyped = button("Store it as typed", () => send(typed, true));
    askFirst(`Nothing is stored yet: ${question}`, ...others, asTyped);
  }
  return send(typed, false);
}
