// At the table, with one thumb: sit, rebuy, pause and cash out.

import { button, field, fill, form, h, input, panel, row, submit } from "../dom.ts";
import { engine } from "../engine.ts";
import type { Suggestions } from "../protocol.ts";
import { announce, write, writeForm } from "../receipts.ts";
import { prose } from "../render.ts";
import type { Screen } from "../screen.ts";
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
  let isPaused = false;
  const pauseTime = input({});
  const pauseField = field("Break at (22:00)", pauseTime);
  const time = input({});
  const pause = (): unknown =>
    write((it) => engine.ask(isPaused ? "log.resume" : "log.pause", { at: pauseTime.value }, it), {
      stored: () => (pauseTime.value = ""),
    });
  const pauseButton = button("", pause, { class: "large" });

  function sitting({ venues, stakes: usualStakes, currencies }: Suggestions): HTMLElement {
    const [venue, stakes] = [input({ value: venues[0] }), input({ value: usualStakes[0] })];
    const buyIn = amountInput();
    const currency = currencyInput(currencies[0]);
    const sit = async (): Promise<void> => {
      const typed = {
        venue: venue.value,
        stakes: stakes.value,
        buy_in: buyIn.value,
        currency: currency.value,
      };
      await write((it) => engine.ask("log.sit", { typed }, it));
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

  function playing(): HTMLElement {
    const [more, stack] = [amountInput(), amountInput()];
    time.value = "";
    pauseTime.value = "";
    const rebuy = (): unknown =>
      write((it) => engine.ask("log.rebuy", { amount: more.value }, it), {
        stored: () => (more.value = ""),
      });
    const cashOut = (): unknown =>
      writeForm(
        (given, it) => engine.ask("log.cashOut", { amount: stack.value, ...given }, it),
        time.value.trim() ? { end: time.value } : {},
      );
    const leaving = row(field("Leaving with", stack), field("At (23:30)", time));
    return h(
      "div",
      {},
      pauseField,
      pauseButton,
      form(rebuy, panel(row(field("Adding", more), h("button", {}, "Rebuy")))),
      form(cashOut, panel(leaving, submit("Cash out"))),
    );
  }

  async function show(): Promise<void> {
    const state = await engine.ask("log.table", {});
    const isRunning = "id" in state;
    status.hidden = !isRunning;
    if (isRunning) fill(status, prose(state.status));
    isPaused = isRunning && state.isPaused;
    pauseButton.textContent = isPaused ? "Resume" : "Pause";
    // A session that began over a day ago may have been forgotten, so "now" will not do.
    const needsTime = isRunning && state.needsTime;
    pauseField.hidden = !needsTime;
    time.placeholder = needsTime ? "" : "now";
    const now = JSON.stringify(isRunning ? state.id : state);
    if (now !== drawnFor) fill(controls, isRunning ? playing() : sitting(state));
    drawnFor = now;
  }

  setInterval(() => {
    if (status.isConnected && !status.hidden)
      show().catch((error) => announce((it) => it.complain(error)));
  }, CLOCK_MILLISECONDS);
  const element = h("div", { class: "narrow thumb" }, status, controls);
  return { element, show, refresh: show };
}
