// A poker deck, whose cards are tapped into three piles: one's own, the board and the opponents'.

import { button, fill, h } from "../dom.ts";
import { engine } from "../engine.ts";
import type { Card, Piles } from "../protocol.ts";

type Pile = keyof Piles;

export const NO_CARDS: Piles = { own: [], board: [], against: [] };

const PILES: [Pile, string][] = [
  ["own", "Yours"],
  ["board", "Board"],
  ["against", "Against"],
];
const OMAHA = 4;
const WHOLE_BOARD = 5;
const MOST_OPPONENTS = 8;
/** A card that is taken off leaves this, so that the next one takes its place and not the river's. */
const GAP = "";

let deck: Card[][] | undefined;

export async function pokerDeck(): Promise<Card[][]> {
  deck ??= await engine.ask("hands.deck", {});
  return deck;
}

export function hasGap(piles: Piles): boolean {
  return Object.values(piles).flat().includes(GAP);
}

function face(card: Card | undefined): HTMLElement {
  return h(
    "span",
    { class: card?.isRed ? "face red" : "face" },
    card ? card.rank + card.suit : "?",
  );
}

export function faces(suits: Card[][], codes: string[]): HTMLElement {
  const cards = codes.map((code) => suits.flat().find((card) => card.code === code));
  return h("span", { class: "faces" }, ...cards.map(face));
}

export class CardPicker {
  readonly element: HTMLElement;
  private held = NO_CARDS;
  /** The pile that the next card goes to. */
  private active: Pile = "own";
  private readonly slots = new Map<Pile, HTMLElement>();
  private readonly keys: HTMLButtonElement[] = [];

  constructor(
    private readonly suits: Card[][],
    piles: Piles,
    private readonly onChange: () => void,
  ) {
    for (const [pile, name] of PILES) {
      this.slots.set(
        pile,
        button("", () => this.turnTo(pile), { "aria-label": name }),
      );
    }
    const rows = suits.map((cards) => h("div", {}, ...cards.map((card) => this.key(card))));
    this.element = h(
      "div",
      { class: "picker" },
      h("div", { class: "piles" }, ...this.slots.values()),
      h("div", { class: "felt suits" }, ...rows),
    );
    this.piles = piles;
  }

  get piles(): Piles {
    return this.held;
  }

  set piles(piles: Piles) {
    this.held = piles;
    this.turnTo(this.nextPile());
  }

  private key(card: Card): HTMLElement {
    const attributes = { value: card.code, "aria-label": card.name };
    const key = button(face(card), () => this.tap(card.code), attributes);
    this.keys.push(key);
    return key;
  }

  private tap(code: string): void {
    const [holder] = PILES.find(([pile]) => this.held[pile].includes(code)) ?? [];
    if (holder) this.takeOff(holder, code);
    else this.lay(code);
    this.onChange();
  }

  private takeOff(pile: Pile, code: string): void {
    const cards = this.held[pile].map((it) => (it === code ? GAP : it));
    while (cards.at(-1) === GAP) cards.pop();
    this.held = { ...this.held, [pile]: cards };
    this.turnTo(pile);
  }

  private lay(code: string): void {
    const pile = this.active;
    const cards = [...this.held[pile]];
    const place = cards.includes(GAP) ? cards.indexOf(GAP) : cards.length;
    if (place >= this.room(pile)) return;
    cards[place] = code;
    this.held = { ...this.held, [pile]: cards };
    this.turnTo(this.isWhole(pile) ? this.nextPile() : pile);
  }

  private room(pile: Pile): number {
    const against = MOST_OPPONENTS * Math.max(2, this.held.own.length);
    return { own: OMAHA, board: WHOLE_BOARD, against }[pile];
  }

  /** Hold'em is the usual game, so two cards of one's own are enough to move on. */
  private isWhole(pile: Pile): boolean {
    const cards = this.held[pile];
    const isHoldem = pile === "own" && cards.length === 2;
    return !cards.includes(GAP) && (isHoldem || cards.length >= this.room(pile));
  }

  private nextPile(): Pile {
    if (!this.isWhole("own")) return "own";
    const { board, against } = this.held;
    // Once there is an opponent, a short board is where the hand ended.
    const isBoardDone = this.isWhole("board") || (against.length > 0 && !board.includes(GAP));
    return isBoardDone ? "against" : "board";
  }

  private turnTo(active: Pile): void {
    this.active = active;
    for (const [pile, slot] of this.slots) {
      fill(slot, h("small", {}, slot.ariaLabel), faces(this.suits, this.held[pile]));
      slot.ariaPressed = String(pile === active);
    }
    const taken = Object.values(this.held).flat();
    for (const key of this.keys) key.ariaPressed = String(taken.includes(key.value));
  }
}
