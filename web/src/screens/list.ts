// The list of a Skat evening: kept, corrected, settled and printed.
// Its address may name an earlier list, and the game that is being corrected.

import { go, replaceAddress } from "../address.ts";
import { aside, button, field, fill, form, h, input, panel, row, submit } from "../dom.ts";
import { engine, Refusal } from "../engine.ts";
import { Output } from "../output.ts";
import type { SkatList } from "../protocol.ts";
import { write } from "../receipts.ts";
import { prose, table } from "../render.ts";
import type { Screen } from "../screen.ts";
import { say, tongue } from "../words.ts";
import { callPad } from "./pad.ts";

const SEATS = [1, 2, 3, 4];
/** The columns before the players'. */
const OF_THE_GAME = 5;

/** The next game, as far as it has been entered. It outlasts a correction, and a change of language. */
let unsent = "";

export function list(): Screen {
  /** The number of the list that the address names. */
  let wanted: number | null = null;
  /** The game that is being corrected. */
  let correcting: number | null = null;
  let shown: SkatList | null = null;
  const settlement = new Output();
  const sheet = h("div", { class: "sheet" });
  const pad = callPad((text) => {
    if (correcting === null) unsent = text;
  });
  const title = h("h3");
  const corrections = h("span", { class: "row" });
  const others = h("select");

  function nameOf(deed: "entered" | "corrected" | "deleted", game: number, call: string): string {
    return `${say(deed)}: ${say("game")} ${game}, ${call.trim()}`;
  }

  function correct(game: number | null): void {
    const call = game === null ? unsent : (shown?.calls[game - 1] ?? "");
    const strike = (row: number): unknown =>
      write((it) => engine.ask("list.delete", { row }, it), {
        name: nameOf("deleted", row, call),
        stored: () => correct(null),
      });
    const cancel = button(say("cancel"), () => correct(null));
    correcting = game;
    pad.set(call);
    title.textContent = game === null ? (shown?.next ?? "") : `${say("correct")} ${game}: ${call}`;
    fill(
      corrections,
      ...(game === null ? [] : [button(say("delete"), () => strike(game)), cancel]),
    );
    replaceAddress(
      element,
      ["skat/list", game ? shown?.number : wanted, game].filter(Boolean).join("/"),
    );
  }

  function record(): Promise<void> {
    const call = pad.text();
    const game = correcting ?? (shown?.calls.length ?? 0) + 1;
    return write((it) => engine.ask("list.record", { row: correcting, call }, it), {
      name: nameOf(correcting ? "corrected" : "entered", game, call),
      stored() {
        if (correcting === null) unsent = "";
        correct(null);
      },
    });
  }

  function games(list: SkatList, isLatest: boolean): HTMLElement {
    const drawn = table(list.table);
    drawn.style.setProperty("--players", String(list.players.length));
    for (let game = 1; isLatest && game <= list.calls.length; game++) {
      const choose = (): void => {
        correct(game);
        entry.scrollIntoView({ block: "start" });
      };
      const name = { "aria-label": `${say("correct")} ${game}` };
      drawn.rows[game]?.cells[0]?.replaceChildren(button(String(game), choose, name));
    }
    // The settlement goes by these, so they are on the sheet.
    if (list.hasBonuses && list.calls.length > 0) {
      const points = list.points.map((it) => h("td", { class: "right" }, String(it)));
      drawn
        .createTFoot()
        .append(h("tr", {}, h("td", { colspan: OF_THE_GAME }, say("points")), ...points));
    }
    return drawn;
  }

  function draw(next: SkatList | null): void {
    const hasChanged =
      JSON.stringify([next?.number, next?.calls]) !== JSON.stringify([shown?.number, shown?.calls]);
    const isLatest = next?.number === next?.titles.length;
    shown = next;
    if (hasChanged) settlement.clear();
    if (hasChanged && correcting !== null) correct(null);
    if (correcting === null) title.textContent = next?.next ?? "";
    sheet.hidden = closing.hidden = next === null;
    entry.hidden = next === null || !isLatest;
    choosing.hidden = (next?.titles.length ?? 0) < 2;
    starting.open ||= next === null;
    if (!next) return;
    const note = isLatest ? next.calls.length > 0 && aside(say("tapNumber")) : aside(say("isOver"));
    fill(sheet, h("h2", {}, next.titles[next.number - 1]), games(next, isLatest), note);
    const option = (it: string, at: number): HTMLElement =>
      h("option", { value: at + 1, selected: at + 1 === next.number }, it);
    fill(others, ...next.titles.map(option).reverse());
    pad.offer(next);
  }

  async function refresh(): Promise<void> {
    try {
      draw(await engine.ask("list.look", { number: wanted }));
    } catch (error) {
      // What is said of a damaged log is in English alone.
      throw error instanceof Refusal && tongue() === "de" ? new Error(say("unreadable")) : error;
    }
  }

  function settleUp(): Promise<void> {
    return settlement.attempt(async () => {
      const asked = { number: shown?.number ?? 0, stake: stake.value };
      const payments = await engine.ask("list.settle", asked);
      settlement.add(panel(h("h3", {}, `${say("stake")}: ${asked.stake}`), prose(payments)));
      settlement.reveal();
    });
  }

  function start(): Promise<void> {
    const seated = { names: names.map((name) => name.value), isPlain: isPlain.checked };
    const stored = (): void => {
      starting.open = false;
      wanted = null;
      unsent = "";
      correct(null);
    };
    return write((it) => engine.ask("list.start", seated, it), { name: say("newList"), stored });
  }

  const entry = form(
    record,
    panel(row(title, corrections), pad.element, row(submit(say("enter")))),
  );
  const stake = input({ inputmode: "decimal", value: say("usualStake") });
  const closing = form(
    settleUp,
    row(field(say("stake"), stake), h("button", {}, say("settle")), button(say("print"), print)),
  );
  const choosing = row(field(say("lists"), others));
  others.onchange = () =>
    go(others.selectedIndex === 0 ? "skat/list" : `skat/list/${others.value}`);

  const names = SEATS.map(() => input({ autocapitalize: "words" }));
  const isPlain = input({ type: "checkbox" });
  const seating = panel(
    aside(say("seating")),
    h("div", { class: "grid" }, ...names.map((it, at) => field(`${say("player")} ${at + 1}`, it))),
    h("label", { class: "tick" }, isPlain, say("isPlain")),
    submit(say("start")),
  );
  const starting = h("details", {}, h("summary", {}, say("newList")), form(start, seating));
  const hands = h("div", {}, entry, closing, settlement.element, choosing, starting);
  const element = h("div", { class: "halves list" }, sheet, hands);
  pad.set(unsent);
  draw(null);
  starting.open = false;

  return {
    element,
    refresh,
    async show(rest) {
      const [number, game] = rest.split("/").map((it) => Number.parseInt(it, 10) || null);
      wanted = game ? null : (number ?? null);
      await refresh();
      const isThere = game && number === shown?.number && shown?.calls[game - 1] !== undefined;
      if ((isThere ? game : null) !== correcting) correct(isThere ? game : null);
    },
  };
}
