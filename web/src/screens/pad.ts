// A call, typed or put together from keys. Only the keys that fit its game can be pressed.

import { button, field, fill, h, input, select } from "../dom.ts";
import type { SkatList } from "../protocol.ts";
import { pick, say } from "../words.ts";
import { type Contest, DECLARER, type Key, keyRows, type Menu } from "./keys.ts";

/** Words of a call as they were typed, and the key that they are, if any. */
interface Part {
  text: string;
  key?: Key | undefined;
}

export interface Pad {
  element: HTMLElement;
  text(): string;
  set(text: string): void;
  offer(list: SkatList): void;
}

function wordsOf(text: string): string[] {
  return text.split(/[\s,;]+/).filter((word) => word !== "");
}

/** A key, with the words of one of its languages. */
type Spelling = { key: Key; own: string[] };

function spellingsOf(keys: Key[]): Spelling[] {
  return keys
    .flatMap((key) => key.words.map((it) => ({ key, own: wordsOf(it.toLowerCase()) })))
    .sort((a, b) => b.own.length - a.own.length);
}

/** The longest key wins, and only the first part names the declarer, who may be called Schwarz. */
function partsOf(text: string, longestFirst: Spelling[]): Part[] {
  const words = wordsOf(text);
  const parts: Part[] = [];
  while (words.length > 0) {
    const found = longestFirst.find(
      ({ key, own }) =>
        (key.group !== DECLARER || parts.length === 0) &&
        own.every((word, at) => word === words[at]?.toLowerCase()),
    );
    parts.push({ key: found?.key, text: words.splice(0, found?.own.length ?? 1).join(" ") });
  }
  return parts;
}

function contestOf(parts: Part[]): Contest {
  return parts.find((it) => it.key?.contest)?.key?.contest ?? "suit";
}

export function callPad(onChange: (text: string) => void): Pad {
  let players = "";
  let spellings: Spelling[] = [];
  let lamps: ((pressed: (Key | undefined)[], contest: Contest) => void)[] = [];
  const call = input({ required: true });
  const board = h("div", { class: "pad" });

  function light(): void {
    onChange(call.value);
    const parts = partsOf(call.value, spellings);
    const [pressed, contest] = [parts.map((it) => it.key), contestOf(parts)];
    for (const lamp of lamps) lamp(pressed, contest);
  }

  function set(text: string): void {
    call.value = text;
    light();
  }

  /** The other words keep their order, since some belong together. Those that no longer fit go. */
  function press(key: Key): void {
    let parts = partsOf(call.value, spellings);
    // Naming a declarer takes "passed in" back.
    if (key.group === DECLARER) parts = parts.filter((it) => it.key?.contest !== "passed");
    const at = parts.findIndex((it) => it.key?.group === key.group);
    const part = { key, text: pick(key.words) };
    if (at >= 0) parts.splice(at, 1, ...(parts[at]?.key === key ? [] : [part]));
    else parts.splice(key.group === DECLARER ? 0 : parts.length, 0, part);
    const contest = contestOf(parts);
    const fitting = parts.filter((it) => it.key?.fits.includes(contest) ?? contest !== "passed");
    set(fitting.map((it) => it.text).join(" "));
  }

  function keyButton(key: Key): HTMLElement {
    const element = button(key.face ?? pick(key.words), () => press(key));
    lamps.push((pressed, contest) => {
      element.ariaPressed = String(pressed.includes(key));
      element.disabled = key.group !== DECLARER && !key.fits.includes(contest);
      element.hidden = key.isShownIn?.(contest) === false;
    });
    return element;
  }

  function menu({ label, keys: own }: Menu): HTMLElement {
    const element = select([
      ["", label],
      ...own.map((it): [string, string] => ["", pick(it.words)]),
    ]);
    let chosen: Key | undefined;
    element.ariaLabel = label;
    element.onchange = () => {
      const key = own[element.selectedIndex - 1] ?? chosen;
      if (key) press(key);
    };
    lamps.push((pressed, contest) => {
      element.selectedIndex = own.findIndex((it) => pressed.includes(it)) + 1;
      chosen = own[element.selectedIndex - 1];
      element.classList.toggle("pressed", chosen !== undefined);
      element.disabled = !own[0]?.fits.includes(contest);
    });
    return element;
  }

  function offer(list: SkatList): void {
    if (players === JSON.stringify(list.players)) return;
    players = JSON.stringify(list.players);
    const rows = keyRows(list);
    spellings = spellingsOf(rows.flat().flatMap((it) => ("keys" in it ? it.keys : [it])));
    lamps = [];
    const control = (it: Key | Menu): HTMLElement => ("keys" in it ? menu(it) : keyButton(it));
    fill(board, ...rows.map((row) => h("div", {}, ...row.map(control))));
    light();
  }

  call.oninput = light;
  return {
    element: h("div", {}, board, field(say("call"), call)),
    text: () => call.value,
    set,
    offer,
  };
}
