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

function matadors(counts: number[], fits: Contest[]): Key[] {
  return [
    ...counts.map((count) => key([`with ${count}`, `mit ${count}`], fits, "matadors")),
    ...counts.map((count) => key([`without ${count}`, `ohne ${count}`], fits, "matadors")),
  ];
}

export function keyRows({ players, bids }: SkatList): (Key | Menu)[][] {
  const overbids = bids.slice(1).map((it) => key([`bid ${it}`, `gereizt ${it}`], DECLARED, "bid"));
  const announced = (what: string): Key =>
    key([`${what} announced`, `${what} angesagt`], TRUMP, "announced");
  return [
    [
      ...players.map((name) => key(name, PLAYED, DECLARER)),
      game(["passed in", "eingepasst"], "passed"),
    ],
    [
      ...SUITS.map((suit) => game(suit, "suit")),
      game("Grand", "grand"),
      game("Null", "null"),
      { label: "Ramsch…", keys: upTo(1, 120).map((points) => game(`Ramsch ${points}`, "ramsch")) },
    ],
    [...matadors(upTo(1, 4), TRUMP), { label: say("more"), keys: matadors(upTo(5, 11), ["suit"]) }],
    [
      key("Hand", DECLARED),
      { ...key("Schneider", TRUMP), ...UNLESS_RAMSCH },
      { ...key("Schwarz", TRUMP), ...UNLESS_RAMSCH },
      key("Ouvert", DECLARED),
      { ...key("Jungfrau", ["ramsch"], "Jungfrau"), ...IN_RAMSCH },
      { ...key("Jungfrau Jungfrau", ["ramsch"], "Jungfrau"), ...IN_RAMSCH, face: "2 Jungfrauen" },
      key("Kontra", PLAYED),
      key("Re", PLAYED),
      key("Bock", PLAYED),
      key(["lost", "verloren"], DECLARED),
    ],
    [announced("Schneider"), announced("Schwarz"), { label: say("overbid"), keys: overbids }],
  ];
}
