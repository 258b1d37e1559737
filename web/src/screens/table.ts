// At the table, with one thumb: sit, rebuy, pause, note a hand and cash out.

import { go } from "../address.ts";
import { button, field, fill, form, h, input, panel, row, submit } from "../dom.ts";
import { engine } from "../engine.ts";
import type { Running, Suggestions } from "../protocol.ts";
import { announce, write, writeForm } from "../receipts.ts";
import { prose } from "../render.ts";
import type { Screen } from "../screen.ts";
import { keepFields } from "../unsent.ts";
import { currencyInput } from "./money.ts";

const CLOCK_MILLISECONDS = 30_000;

function amountInput(): HTMLInputElement {
  return input({ inputmode: "decimal", required: true, class: "large" });
}

export function table(): Screen {
  /** What the controls were drawn for. They are kept while it holds, with what is typed in them. */
  let drawnFor = "";
  const status = h("div", { class: "felt status", tabindex: -1, hidden: true });
  const controls = h("div");
  /** Brings the controls of a running session up to date. */
  let follow = (_: Running): void => {};

  function sitting({ venues, stakes: usualStakes, currencies }: Suggestions): HTMLElement {
    const [venue, stakes] = [input({ value: venues[0] }), input({ value: usualStakes[0] })];
    const buyIn = amountInput();
    const currency = currencyInput(currencies[0]);
    const { reset } = keepFields("sitting down", { venue, stakes, buyIn, currency });
    const sit = async (): Promise<void> => {
      const typed = {
        venue: venue.value,
        stakes: stakes.value,
        buy_in: buyIn.value,
        currency: currency.value,
      };
      await write((it) => engine.ask("log.sit", { typed }, it), { stored: reset });
      status.focus();
    };
    const where = row(field("Venue", venue, venues), field("Stakes", stakes, usualStakes));
    return form(
      sit,
      panel(
        where,
        row(field("Buy-in", buyIn), field("Currency", currency, currencies)),
        submit("Sit down"),
      ),
    );
  }

  function playing(id: number): HTMLElement {
    let isPaused = false;
    const more = amountInput();
    const stack = amountInput();
    const time = input();
    const pauseTime = input();
    const pauseField = field("Break at (22:00)", pauseTime);
    const pause = (): unknown =>
      write(
        (it) => engine.ask(isPaused ? "log.resume" : "log.pause", { at: pauseTime.value }, it),
        {
          stored: keptBreak.reset,
        },
      );
    const pauseButton = button("", pause);
    const keptBreak = keepFields("break", { pauseTime }, id);
    const keptRebuy = keepFields("rebuy", { more }, id);
    const keptEnd = keepFields("cashing out", { stack, time }, id);
    follow = (session) => {
      isPaused = session.isPaused;
      pauseButton.textContent = isPaused ? "Resume" : "Pause";
      // A session that began over a day ago may have been forgotten, so "now" will not do.
      pauseField.hidden = !session.needsTime;
      time.placeholder = session.needsTime ? "" : "now";
    };
    const rebuy = (): unknown =>
      write((it) => engine.ask("log.rebuy", { amount: more.value }, it), {
        stored: keptRebuy.reset,
      });
    const cashOut = (): unknown =>
      writeForm(
        (given, it) => engine.ask("log.cashOut", { amount: stack.value, ...given }, it),
        time.value.trim() ? { end: time.value } : {},
        { stored: keptEnd.reset },
      );
    const leaving = row(field("Leaving with", stack), field("At (23:30)", time));
    return h(
      "div",
      {},
      pauseField,
      h(
        "div",
        { class: "row even" },
        button("Note a hand", () => go(`log/table/${id}/hands/new`)),
        button("Hands", () => go(`log/table/${id}/hands`)),
        pauseButton,
      ),
      form(rebuy, panel(row(field("Adding", more), h("button", {}, "Rebuy")))),
      form(cashOut, panel(leaving, submit("Cash out"))),
    );
  }

  async function show(): Promise<void> {
    const state = await engine.ask("log.table", {});
    const isRunning = "id" in state;
    status.hidden = !isRunning;
    if (isRunning) fill(status, prose(state.status));
    const now = JSON.stringify(isRunning ? state.id : state);
    if (now !== drawnFor) fill(controls, isRunning ? playing(state.id) : sitting(state));
    drawnFor = now;
    if (isRunning) follow(state);
  }

  setInterval(() => {
    if (status.isConnected && !status.hidden)
      show().catch((error) => announce((it) => it.complain(error)));
  }, CLOCK_MILLISECONDS);
  const element = h("div", { class: "narrow thumb" }, status, controls);
  return { element, show, refresh: show };
}
