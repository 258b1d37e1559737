// The list of a Skat evening: kept, corrected, settled and printed.

import { aside, button, field, fill, form, h, input, panel, row, submit } from "../dom.ts";
import { engine } from "../engine.ts";
import { Output } from "../output.ts";
import type { ListReply, SkatList } from "../protocol.ts";
import { lines, scrolling, table } from "../render.ts";
import type { Screen } from "../screen.ts";
import { callPad } from "./pad.ts";
import type { Speech } from "./skat.ts";

const SEATS = [1, 2, 3, 4];

export function list({ tongue, labels }: Speech): Screen {
  /** The game that is being corrected. */
  let correcting: number | null = null;
  let shown: SkatList | null = null;
  const output = new Output();
  const settlement = new Output();
  const extras = { tongue, sink: output };
  const sheet = h("div", { class: "sheet" });
  const pad = callPad(labels.call);
  const title = h("h3");
  const corrections = h("span", { class: "row" });

  /** Whether it was done. */
  async function act(ask: () => Promise<ListReply>, into = output): Promise<boolean> {
    let isDone = false;
    settlement.clear();
    await into.attempt(async () => {
      const reply = await ask();
      draw(reply.list);
      if (reply.said.length > 0) into.add(lines(reply.said));
      if (reply.said.length > 0) into.reveal();
      isDone = !reply.isRefused;
    });
    return isDone;
  }

  function correct(game: number | null): void {
    correcting = game;
    pad.set(game === null ? "" : (shown?.calls[game - 1] ?? ""));
    title.textContent = game === null ? (shown?.next ?? "") : `${labels.correct} ${game}`;
    const cancel = button(labels.cancel, () => correct(null));
    const strike = (row: number): HTMLElement =>
      button(labels.delete, () => change(() => engine.ask("list.delete", { row }, extras)));
    fill(corrections, ...(game === null ? [undo] : [strike(game), cancel]));
  }

  async function change(ask: () => Promise<ListReply>): Promise<void> {
    if (await act(ask)) correct(null);
  }

  function games({ table: rows, calls, players }: SkatList): HTMLElement {
    const drawn = table(rows);
    drawn.style.setProperty("--players", String(players.length));
    calls.forEach((_, index) => {
      const game = index + 1;
      const choose = (): void => {
        correct(game);
        entry.scrollIntoView({ block: "nearest" });
      };
      const name = { "aria-label": `${labels.correct} ${game}` };
      drawn.rows[game]?.cells[0]?.replaceChildren(button(String(game), choose, name));
    });
    return scrolling(drawn);
  }

  function draw(next: SkatList | null): void {
    if (correcting !== null && String(next?.calls) !== String(shown?.calls)) correct(null);
    shown = next;
    fill(sheet, next && h("h2", {}, next.title), next && games(next));
    sheet.hidden = entry.hidden = closing.hidden = next === null;
    starting.open ||= next === null;
    if (next) pad.offer(next.keys);
    if (correcting === null) title.textContent = next?.next ?? "";
  }

  const undo = button(labels.undo, () => change(() => engine.ask("list.undo", {}, extras)));
  const entry = form(
    () => change(() => engine.ask("list.record", { row: correcting, call: pad.text() }, extras)),
    panel(title, pad.element, row(submit(labels.enter), corrections)),
  );

  const stake = input({ inputmode: "decimal", value: labels.usualStake });
  const closing = form(
    () => act(() => engine.ask("list.settle", { stake: stake.value }, extras), settlement),
    row(field(labels.stake, stake), h("button", {}, labels.settle), button(labels.print, print)),
  );

  const names = SEATS.map(() => input({ autocapitalize: "words" }));
  const isPlain = input({ type: "checkbox" });
  async function start(): Promise<void> {
    if (shown?.calls.length && !confirm(labels.endList)) return;
    const seated = { names: names.map((name) => name.value), isPlain: isPlain.checked };
    if (!(await act(() => engine.ask("list.start", seated, extras)))) return;
    starting.open = false;
    correct(null);
  }
  const seating = panel(
    aside(labels.seating),
    h("div", { class: "grid" }, ...names.map((it, at) => field(`${labels.player} ${at + 1}`, it))),
    h("label", { class: "tick" }, isPlain, labels.isPlain),
    submit(labels.start),
  );
  const starting = h("details", {}, h("summary", {}, labels.newList), form(start, seating));

  async function show(): Promise<void> {
    draw((await engine.ask("list.look", {}, extras)).list);
  }

  correct(null);
  draw(null);
  starting.open = false;
  output.element.classList.add("unprinted");
  const paper = h("div", {}, sheet, output.element);
  const hands = h("div", {}, entry, closing, settlement.element, starting);
  return { element: h("div", { class: "halves list" }, paper, hands), show, refresh: show };
}
