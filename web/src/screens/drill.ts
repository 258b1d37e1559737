// The bidding drill: a hand on the felt, and a large button for each bid.
// Its address holds the seed of its hands and the bids so far. Without them, an unfinished drill goes on.

import { replaceAddress } from "../address.ts";
import { button, fill, h, row } from "../dom.ts";
import { engine } from "../engine.ts";
import { Output } from "../output.ts";
import type { Hand } from "../protocol.ts";
import { card, pips, prose } from "../render.ts";
import type { Screen } from "../screen.ts";
import { Unsent } from "../unsent.ts";
import { say } from "../words.ts";

const SEEDS = 1e9;

/** `path` is the end of the address, which a verdict shares with the hand that follows it. */
const unfinished = new Unsent<{ path: string; showsVerdict: boolean }>("drill");

function newSeed(): number {
  return Math.floor(Math.random() * SEEDS);
}

export function drill(): Screen {
  let seed = 0;
  let bids: string[] = [];
  const output = new Output();
  const title = h("h2", { tabindex: -1 });
  const marks = h("div");
  const felt = h("div", { class: "felt hand" });
  const controls = h("div");
  const element = h(
    "div",
    { class: "narrow drill" },
    row(title, marks),
    felt,
    output.element,
    controls,
  );

  function path(): string {
    return [seed, ...bids.map(encodeURIComponent)].join("/");
  }

  async function play(next: string[]): Promise<Hand> {
    const hand = await engine.ask("drill", { seed, bids: next });
    bids = next.slice(0, hand.marks.length);
    replaceAddress(element, `skat/drill/${path()}`);
    fill(marks, pips(hand.marks, hand.hands));
    return hand;
  }

  /** The hand that was bid on stays on the felt. */
  function showVerdict(next: Hand): void {
    const onward = next.score
      ? button(say("again"), () => output.attempt(() => show(String(newSeed()))))
      : button(say("next"), () => deal(next));
    if (next.score) unfinished.forget();
    else unfinished.keep({ path: path(), showsVerdict: true });
    onward.className = "primary large";
    output.add(prose(next.verdict), next.score && prose(next.score));
    fill(controls, onward);
    onward.focus();
  }

  function deal(hand: Hand): void {
    let isAnswered = false;
    let hintsGiven = 0;
    const answer = (bid: string): unknown =>
      isAnswered ||
      output.attempt(async () => {
        isAnswered = true;
        showVerdict(await play([...bids, bid]).finally(() => (isAnswered = false)));
      });
    const hint = (): unknown =>
      output.attempt(() => output.add(h("p", {}, hand.hints[hintsGiven++] ?? hand.hints.at(-1))));
    const keys = hand.suits.flatMap(({ suit, isRed, bids }) =>
      bids.map(({ value, bid }) =>
        button(`${suit} ${value}`, () => answer(bid), { class: isRed && "red", "aria-label": bid }),
      ),
    );
    const pass = button(hand.pass, () => answer(hand.pass), { class: "pass" });
    const rule = h("ul", {}, ...hand.rule.map((step) => h("li", {}, step)));
    unfinished.keep({ path: path(), showsVerdict: false });
    output.clear();
    title.textContent = hand.title;
    fill(felt, ...hand.groups.map((cards) => h("span", { class: "group" }, ...cards.map(card))));
    fill(
      controls,
      row(h("h3", {}, say("yourBid")), button(say("hint"), hint), pass),
      h("div", { class: "bids", role: "group", "aria-label": say("yourBid") }, ...keys),
      h("details", {}, h("summary", {}, say("rule")), rule),
    );
    title.focus();
  }

  async function show(rest: string): Promise<void> {
    const left = unfinished.read();
    const [given = "", ...made] = (rest || left?.path || "").split("/");
    seed = /^\d{1,9}$/.test(given) ? Number(given) : newSeed();
    const hand = await play(made.map(decodeURIComponent));
    const wasOnVerdict = left?.showsVerdict && left.path === path();
    if (!hand.score && !wasOnVerdict) return deal(hand);
    deal(await engine.ask("drill", { seed, bids: bids.slice(0, -1) }));
    showVerdict(hand);
  }

  return { element, show };
}
