// A call, typed or put together from buttons.

import { button, field, fill, h, input } from "../dom.ts";
import type { SkatList } from "../protocol.ts";

type Keys = SkatList["keys"];

export interface Pad {
  element: HTMLElement;
  text(): string;
  set(text: string): void;
  offer(keys: Keys): void;
}

function has(text: string, word: string): boolean {
  return ` ${text} `.includes(` ${word} `);
}

function without(text: string, word: string): string {
  return ` ${text} `.replace(` ${word} `, " ").trim();
}

export function callPad(label: string): Pad {
  let keys: Keys = [];
  const call = input({ required: true });
  const board = h("div", { class: "pad" });

  /** The words of each row that the call has, and what else was typed. */
  function read(): { pressed: string[][]; rest: string } {
    let rest = call.value.trim();
    const pressed = keys.map(({ words, isChoice }) => {
      const found = words.filter((word) => has(rest, word)).sort((a, b) => b.length - a.length);
      const taken = isChoice ? found.slice(0, 1) : found;
      rest = taken.reduce(without, rest);
      return words.filter((word) => taken.includes(word));
    });
    return { pressed, rest };
  }

  function set(text: string): void {
    call.value = text;
    const { pressed } = read();
    [...board.children].forEach((line, index) => {
      for (const key of line.children) {
        key.ariaPressed = String(pressed[index]?.includes(key.textContent));
      }
    });
  }

  function press(line: number, word: string): void {
    const { pressed, rest } = read();
    const before = pressed[line] ?? [];
    const others = keys[line]?.isChoice ? [] : before.filter((it) => it !== word);
    pressed[line] = before.includes(word) ? others : [...others, word];
    set([...pressed.flat(), rest].join(" ").trim());
  }

  function offer(next: Keys): void {
    if (JSON.stringify(next) === JSON.stringify(keys)) return;
    keys = next;
    const lines = keys.map(({ words }, line) =>
      h("div", {}, ...words.map((word) => button(word, () => press(line, word)))),
    );
    fill(board, ...lines);
    set(call.value);
  }

  call.oninput = () => set(call.value);
  return { element: h("div", {}, board, field(label, call)), text: () => call.value, set, offer };
}
