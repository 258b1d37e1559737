// The keys of the Skat list's pad.

import type { SkatList } from "../protocol.ts";
import { type Both, say } from "../words.ts";

export type Contest = "suit" | "grand" | "null" | "ramsch" | "passed";

export interface Key {
  words: Both;
  /** What is written on it, if not its words. */
  face?: string;
  /** A call has at most one key of a group. */
  group: string;
  /** The contests whose calls can have it. */
  fits: Contest[];
  /** The one that it names. */
  contest?: Contest;
  /** For one that shares its place with another. */
  isShownIn?(contest: Contest): boolean;
}

/** Keys that are too many for a button each. */
export interface Menu {
  label: string;
  keys: Key[];
}

export const DECLARER = "declarer";

const TRUMP: Contest[] = ["suit", "grand"];
const DECLARED: Contest[] = [...TRUMP, "null"];
const PLAYED: Contest[] = [...DECLARED, "ramsch"];
const IN_RAMSCH = { isShownIn: (contest: Contest): boolean => contest === "ramsch" };
const UNLESS_RAMSCH = { isShownIn: (contest: Contest): boolean => contest !== "ramsch" };
const SUITS: Both[] = [
  ["Clubs", "Kreuz"],
  ["Spades", "Pik"],
  ["Hearts", "Herz"],
  ["Diamonds", "Karo"],
];

function key(words: Both | string, fits: Contest[], group = String(words)): Key {
  return { words: typeof words === "string" ? [words, words] : words, group, fits };
}

function game(words: Both | string, contest: Contest): Key {
  return { ...key(words, [...PLAYED, "passed"], "game"), contest };
}

function upTo(first: number, last: number): number[] {
  return Array.from({ length: last - first + 1 }, (_, index) => first + index);
}

/** A Grand has only the four jacks. */
function matadors(words: Both, count: number): Key {
  return key(words, count > 4 ? ["suit"] : TRUMP, "matadors");
}

function held(count: number): Key {
  return matadors([`with ${count}`, `mit ${count}`], count);
}

function lacked(count: number): Key {
  return matadors([`without ${count}`, `ohne ${count}`], count);
}

export function keyRows({ players, bids }: SkatList): (Key | Menu)[][] {
  const higherBids = bids
    .slice(1)
    .map((it) => key([`bid ${it}`, `gereizt ${it}`], DECLARED, "bid"));
  const longRuns = [...upTo(5, 11).map(held), ...upTo(5, 11).map(lacked)];
  const announced = (what: string): Key => key([`${what} announced`, `${what} angesagt`], TRUMP);
  return [
    players.map((name) => key(name, PLAYED, DECLARER)),
    [...SUITS.map((suit) => game(suit, "suit")), game("Grand", "grand"), game("Null", "null")],
    [...upTo(1, 4).map(held), { label: say("more"), keys: longRuns }],
    [...upTo(1, 4).map(lacked), { label: say("bid"), keys: higherBids }],
    [
      key("Hand", DECLARED),
      { ...key("Schneider", TRUMP), ...UNLESS_RAMSCH },
      { ...key("Schwarz", TRUMP), ...UNLESS_RAMSCH },
      { ...key("Jungfrau", ["ramsch"], "Jungfrau"), ...IN_RAMSCH },
      { ...key("Jungfrau Jungfrau", ["ramsch"], "Jungfrau"), ...IN_RAMSCH, face: "2 Jungfrauen" },
      key("Ouvert", DECLARED),
      key(["lost", "verloren"], DECLARED),
    ],
    [announced("Schneider"), announced("Schwarz")],
    [
      key("Kontra", PLAYED),
      key("Re", PLAYED),
      key("Bock", PLAYED),
      { label: "Ramsch…", keys: upTo(1, 120).map((points) => game(`Ramsch ${points}`, "ramsch")) },
      game(["passed in", "eingepasst"], "passed"),
    ],
  ];
}
