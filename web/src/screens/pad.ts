// A call, typed or put together from buttons.

import { button, field, fill, h, input } from "../dom.ts";
import type { SkatList } from "../protocol.ts";

type Keys = SkatList["keys"];

/** Words of a call as they were typed, and the key that they are, if any. */
interface Part {
  text: string;
  line?: number;
  key?: string;
}

export interface Pad {
  element: HTMLElement;
  text(): string;
  set(text: string): void;
  offer(keys: Keys): void;
}

const DECLARERS = 0;

function wordsOf(text: string): string[] {
  return text.split(/[\s,;]+/).filter((word) => word !== "");
}

/** The longest key wins, and only the first part names the declarer, who may be called Schwarz. */
function partsOf(text: string, keys: Keys): Part[] {
  const longestFirst = keys
    .flatMap(({ words }, line) => words.map((key) => ({ line, key, size: wordsOf(key).length })))
    .sort((a, b) => b.size - a.size);
  const words = wordsOf(text);
  const parts: Part[] = [];
  while (words.length > 0) {
    const found = longestFirst.find(
      ({ line, key, size }) =>
        (line !== DECLARERS || parts.length === 0) &&
        words.slice(0, size).join().toLowerCase() === wordsOf(key).join().toLowerCase(),
    );
    parts.push({ ...found, text: words.splice(0, found?.size ?? 1).join(" ") });
  }
  return parts;
}

export function callPad(label: string): Pad {
  let keys: Keys = [];
  const call = input({ required: true });
  const board = h("div", { class: "pad" });

  function light(): void {
    const parts = partsOf(call.value, keys);
    [...board.children].forEach((row, line) => {
      for (const key of row.children) {
        key.ariaPressed = String(
          parts.some((it) => it.line === line && it.key === key.textContent),
        );
      }
    });
  }

  function set(text: string): void {
    call.value = text;
    light();
  }

  /** The other words keep their order, since some belong together. */
  function press(line: number, key: string): void {
    const parts = partsOf(call.value, keys);
    const at = parts.findIndex(
      (it) => it.line === line && (it.key === key || keys[line]?.isChoice),
    );
    const texts = parts.map((it) => it.text);
    if (at >= 0) texts.splice(at, 1, ...(parts[at]?.key === key ? [] : [key]));
    else texts.splice(line === DECLARERS ? 0 : texts.length, 0, key);
    set(texts.join(" "));
  }

  function offer(next: Keys): void {
    if (JSON.stringify(next) === JSON.stringify(keys)) return;
    keys = next;
    const lines = keys.map(({ words }, line) =>
      h("div", {}, ...words.map((word) => button(word, () => press(line, word)))),
    );
    fill(board, ...lines);
    light();
  }

  call.oninput = light;
  return { element: h("div", {}, board, field(label, call)), text: () => call.value, set, offer };
}
