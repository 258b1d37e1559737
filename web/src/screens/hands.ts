// A session's hands, each with its equity. They are reached from the table and from the sessions.

import { address, go, replaceAddress, returnTo } from "../address.ts";
import { aside, button, fill, h } from "../dom.ts";
import { engine } from "../engine.ts";
import type { Card, Equities, NotedHand, Piles } from "../protocol.ts";
import { announce } from "../receipts.ts";
import { spans } from "../render.ts";
import type { Screen } from "../screen.ts";
import { streetLine } from "./equity.ts";
import { handForm } from "./noting.ts";
import { faces, pokerDeck } from "./piles.ts";

/** A session, and then perhaps "new" or a hand's place. */
const ADDRESS = /^(\d{1,15})\/hands(?:\/(new|\d{1,9}))?$/;

/** By their piles. A count may take a second, and the list is drawn after every write. */
const counted = new Map<string, Equities>();

async function equitiesOf(piles: Piles): Promise<Equities> {
  const key = JSON.stringify(piles);
  const equities = counted.get(key) ?? (await engine.ask("hands.equities", { piles, range: "" }));
  counted.set(key, equities);
  return equities;
}

/** One at a time, so that a tap on something else never waits for all. */
async function addEquities(places: Map<Piles, HTMLElement>): Promise<void> {
  for (const [piles, place] of places) {
    if (!place.isConnected) return;
    const equities = await equitiesOf(piles);
    if ("streets" in equities) place.append(streetLine(equities.streets));
  }
}

function line(suits: Card[][], { at, form, result }: NotedHand, edit: () => void): HTMLElement {
  const { own, board, against } = form.piles;
  const after = (word: string, codes: string[]): HTMLElement | false =>
    codes.length > 0 && h("span", {}, word, faces(suits, codes));
  // A hand of Black Joe has values, and no cards.
  const cards = [after("", own) || at.name, after("on ", board), after("against ", against)];
  const remarks = [`Hand ${at.place}`, form.position, form.pot && `pot ${form.pot}`, form.note];
  return h(
    "li",
    { class: "noted" },
    h("div", { class: "shown" }, ...cards),
    h("small", { class: "what" }, remarks.filter(Boolean).join(" · ")),
    h("span", { class: "amount" }, spans(result)),
    button("Edit", edit, { "aria-label": `Edit hand ${at.place}` }),
  );
}

/** The `inner` screen at the address `base`, and in its place the hands that the address names. */
export function withHands(base: "log/table" | "log/sessions", inner: Screen): Screen {
  const element = h("div");
  const hands = h("div", { class: "narrow" });
  /** The end of the address. */
  let latest = "";

  function wayBack(session: number): HTMLElement {
    if (base === "log/table") return button("Back to the table", () => go(base));
    return button("Back to the session", () => go(`${base}/${session}`));
  }

  function showList(suits: Card[][], session: number, noted: NotedHand[]): Promise<void> {
    const own = `${base}/${session}/hands`;
    const places = new Map<Piles, HTMLElement>();
    for (const hand of [...noted].reverse()) {
      places.set(
        hand.form.piles,
        line(suits, hand, () => go(`${own}/${hand.at.place}`)),
      );
    }
    fill(
      hands,
      h(
        "div",
        { class: "row even" },
        button("Note a hand", () => go(`${own}/new`), { class: "primary" }),
        wayBack(session),
      ),
      h("h2", {}, `The hands of session ${session}`),
      h("ul", { class: "rows" }, ...places.values()),
      aside(
        noted.length === 0
          ? "None has been noted yet."
          : "The latest is first. A percentage is your equity, and no hand changes the session's result.",
      ),
    );
    return addEquities(places);
  }

  async function showHands(rest: string, session: number, opened?: string): Promise<void> {
    const suits = await pokerDeck();
    const noted = await engine.ask("hands.list", { session }).catch(async (error) => {
      // The session may be gone.
      replaceAddress(element, base);
      await show("");
      throw error;
    });
    if (rest !== latest) return;

    fill(element, hands);
    const list = `${session}/hands`;
    const stored = noted.find(({ at }) => String(at.place) === opened);
    if (opened !== "new" && !stored) {
      latest = list;
      replaceAddress(element, `${base}/${list}`);
      returnTo(element, base);
      // Not waited for, so that a receipt's buttons work meanwhile.
      showList(suits, session, noted).catch((error) => hands.append(aside(String(error.message))));
      return;
    }

    const leave = (): void => {
      if (rest !== latest) return;
      replaceAddress(element, `${base}/${list}`);
      show(list).catch((error) => announce((it) => it.complain(error)));
    };
    returnTo(element, stored ? base : address());
    fill(hands, handForm(suits, session, stored, leave));
    scrollTo(0, 0);
  }

  function show(rest: string): Promise<void> {
    latest = rest;
    const [, session, opened] = ADDRESS.exec(rest) ?? [];
    if (session) return showHands(rest, Number(session), opened);
    if (!inner.element.parentElement) fill(element, inner.element);
    return inner.show(rest);
  }

  async function refresh(): Promise<void> {
    const [, session, opened] = ADDRESS.exec(latest) ?? [];
    if (!session) await inner.refresh?.();
    else if (!opened) await show(latest);
  }

  return { element, show, refresh };
}
