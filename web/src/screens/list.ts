// The list of a Skat evening: kept, corrected, settled and printed.
// Its address may name an earlier list, and the game that is being corrected.

import { go, replaceAddress, returnTo } from "../address.ts";
import { aside, button, field, fill, h, row } from "../dom.ts";
import { engine, Refusal } from "../engine.ts";
import type { SkatList } from "../protocol.ts";
import { dismissReceipt, write } from "../receipts.ts";
import type { Screen } from "../screen.ts";
import { say, tongue } from "../words.ts";
import { entry } from "./entry.ts";
import { newList, renaming } from "./seating.ts";
import { settling } from "./settling.ts";
import { games } from "./sheet.ts";

const ADDRESS = "skat/list";

function isLatest(list: SkatList): boolean {
  return list.number === list.titles.length;
}

function differ(one: unknown[], other: unknown[]): boolean {
  return JSON.stringify(one) !== JSON.stringify(other);
}

export function list(): Screen {
  /** The number of the list that the address names. */
  let wanted: number | null = null;
  /** The game that is being corrected. */
  let correcting: number | null = null;
  let shown: SkatList | null = null;
  const calling = entry(endCorrection);
  const sheet = h("div", { class: "sheet" });
  const closing = settling();
  const naming = h("div");
  const others = h("select");
  const choosing = row(field(say("lists"), others));
  const starting = newList(showLatest);
  const rest = h("div", {}, sheet, closing.element, choosing, naming, starting);
  const element = h("div", { class: "list", hidden: true }, calling.element, rest);
  others.onchange = () => go(others.selectedIndex === 0 ? ADDRESS : `${ADDRESS}/${others.value}`);

  /** One step Back ends it, however many games were tapped. */
  function beginCorrection(game: number): void {
    const own = `${ADDRESS}/${shown?.number}/${game}`;
    dismissReceipt();
    if (correcting === null) {
      go(own);
    } else {
      replaceAddress(element, own);
      correct(game);
      scrollTo(0, 0);
    }
  }

  function endCorrection(): void {
    replaceAddress(element, ADDRESS);
    correct(null);
  }

  function correct(game: number | null): void {
    correcting = game;
    if (game) returnTo(element, ADDRESS);
    if (shown && isLatest(shown)) calling.show(shown, game);
    for (const [index, line] of sheet.querySelectorAll("tbody tr").entries()) {
      line.classList.toggle("correcting", index + 1 === game);
    }
  }

  function showLatest(): void {
    wanted = null;
    endCorrection();
    scrollTo(0, 0);
  }

  function underTheGames(list: SkatList): HTMLElement {
    const withdraw = (): unknown =>
      write((it) => engine.ask("list.withdraw", { number: list.number }, it), {
        name: `${say("withdrawn")}: ${list.titles[list.number - 1]}`,
        stored: showLatest,
      });
    if (list.calls.length === 0) return row(button(say("withdraw"), withdraw));
    return aside(say(isLatest(list) ? "tapNumber" : "isOver"));
  }

  function draw(next: SkatList | null): void {
    const last = shown;
    shown = next;
    element.hidden = false;
    sheet.hidden = closing.element.hidden = naming.hidden = next === null;
    calling.element.hidden = next === null || !isLatest(next);
    element.classList.toggle("playing", !calling.element.hidden);
    choosing.hidden = (next?.titles.length ?? 0) < 2;
    starting.open ||= next === null;
    if (!next) return;

    const title = h("h2", {}, next.titles[next.number - 1]);
    const table = games(next, isLatest(next) ? beginCorrection : undefined);
    fill(sheet, title, table, underTheGames(next));
    closing.show(next);
    if (differ([next.id, next.number, next.players], [last?.id, last?.number, last?.players])) {
      fill(naming, renaming(next));
    }
    const option = (it: string, at: number): HTMLElement =>
      h("option", { value: at + 1, selected: at + 1 === next.number }, it);
    fill(others, ...next.titles.map(option).reverse());
  }

  async function look(): Promise<void> {
    try {
      draw(await engine.ask("list.look", { number: wanted }));
    } catch (error) {
      // What is said of a damaged log is in English alone.
      throw error instanceof Refusal && tongue() === "de" ? new Error(say("unreadable")) : error;
    }
  }

  async function refresh(): Promise<void> {
    const before = [shown?.id, shown?.calls];
    await look();
    // Its number may now be another game's.
    if (correcting && differ(before, [shown?.id, shown?.calls])) endCorrection();
    else correct(correcting);
  }

  async function show(path: string): Promise<void> {
    const [number = null, game = null] = path
      .split("/")
      .map((it) => Number.parseInt(it, 10) || null);
    const before = shown?.id;
    wanted = game ? null : number;
    await look();
    if (shown?.id !== before) dismissReceipt();

    if (game && (number !== shown?.number || shown?.calls[game - 1] === undefined)) endCorrection();
    else correct(game);
    if (element.isConnected) scrollTo(0, 0);
  }

  return { element, refresh, show };
}
