// A call, typed or put together from keys. Only the keys that fit its game can be pressed.

import { button, fill, h, input, select } from "../dom.ts";
import type { SkatList } from "../protocol.ts";
import { pick, say } from "../words.ts";
import { type Contest, DECLARER, type Key, keyRows, type Menu } from "./keys.ts";
import { fittedName } from "./sheet.ts";

/** Words of a call as they were typed, and the key that they are, if any. */
interface Part {
  text: string;
  key?: Key | undefined;
}

export interface Pad {
  element: HTMLElement;
  text(): string;
  set(text: string): void;
  /** Shows the standings, and the keys for the game with this number. */
  offer(list: SkatList, game: number): void;
}

function wordsOf(text: string): string[] {
  return text.split(/[\s,;]+/).filter((word) => word !== "");
}

/** A key, with the words of one of its languages. */
type Spelling = { key: Key; own: string[] };

function spellingsOf(keys: Key[]): Spelling[] {
  return keys
    .flatMap((key) => key.words.map((it) => ({ key, own: wordsOf(it.toLowerCase()) })))
    .filter(({ own }) => own.length > 0)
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
    const typed = words.splice(0, found?.own.length ?? 1).join(" ");
    // A name keeps its commas.
    parts.push({
      key: found?.key,
      text: found?.key.group === DECLARER ? pick(found.key.words) : typed,
    });
  }
  return parts;
}

function contestOf(parts: Part[]): Contest {
  return parts.find((it) => it.key?.contest)?.key?.contest ?? "suit";
}

/** `send` gets its place beside the call. `onEdit` is called after each key and each letter. */
export function callPad(send: HTMLElement, onEdit: (text: string) => void): Pad {
  let players = "";
  /** At four seats, the dealer. */
  let sittingOut: string | undefined;
  let spellings: Spelling[] = [];
  let lamps: ((pressed: (Key | undefined)[], contest: Contest) => void)[] = [];
  const call = input({ required: true, "aria-label": say("call"), placeholder: say("call") });
  const totals = h("div", { class: "totals", role: "group", "aria-label": say("standings") });
  const board = h("div", { class: "pad" });

  function light(): void {
    const parts = partsOf(call.value, spellings);
    const pressed = parts.map((it) => it.key);
    for (const lamp of lamps) lamp(pressed, contestOf(parts));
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
    // The last words are the ones to check.
    call.scrollLeft = call.scrollWidth;
    onEdit(call.value);
  }

  function keyButton(key: Key): HTMLElement {
    const words = pick(key.words);
    const isName = key.group === DECLARER;
    const element = button(isName ? fittedName(words) : (key.face ?? words), () => press(key));
    lamps.push((pressed, contest) => {
      element.ariaPressed = String(pressed.includes(key));
      element.disabled = isName ? words === sittingOut : !key.fits.includes(contest);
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

  function layOut(list: SkatList): void {
    const rows = keyRows(list);
    spellings = spellingsOf(rows.flat().flatMap((it) => ("keys" in it ? it.keys : [it])));
    lamps = [];
    const control = (it: Key | Menu): HTMLElement => ("keys" in it ? menu(it) : keyButton(it));
    fill(board, ...rows.map((row) => h("div", {}, ...row.map(control))));
  }

  function offer(list: SkatList, game: number): void {
    if (players !== JSON.stringify(list.players)) layOut(list);
    players = JSON.stringify(list.players);
    sittingOut = list.players[list.sittingOut[game - 1] ?? -1];
    const total = (name: string, seat: number): HTMLElement =>
      h("b", { title: name }, String(list.totals[seat]));
    fill(totals, ...list.players.map(total));
    light();
  }

  call.oninput = () => {
    light();
    onEdit(call.value);
  };
  return {
    element: h("div", {}, totals, board, h("div", { class: "call" }, call, send)),
    text: () => call.value,
    set,
    offer,
  };
}
