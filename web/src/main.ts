// The page: its screens, and what stands above them all.

import { address, onAddress, placeToReturnTo, replaceAddress } from "./address.ts";
import { button, type Child, fill, h } from "./dom.ts";
import { engine, working } from "./engine.ts";
import { SHARED } from "./link.ts";
import { tabs } from "./navigation.ts";
import { receipts, write } from "./receipts.ts";
import { reloadButton } from "./reload.ts";
import { leaveDrafts, recall, remember } from "./remembered.ts";
import { onRepair } from "./repair.ts";
import type { Screen } from "./screen.ts";
import { backup } from "./screens/backup.ts";
import { bankroll } from "./screens/bankroll.ts";
import { courses } from "./screens/courses.ts";
import { equity } from "./screens/equity.ts";
import { files } from "./screens/files.ts";
import { withHands } from "./screens/hands.ts";
import { importing } from "./screens/importing.ts";
import { prompt } from "./screens/prompt.ts";
import { report } from "./screens/report.ts";
import { scripts } from "./screens/scripts.ts";
import { sessions } from "./screens/sessions.ts";
import { shared } from "./screens/shared.ts";
import { skat } from "./screens/skat.ts";
import { table } from "./screens/table.ts";
import { WELCOME, welcome } from "./screens/welcome.ts";
import { ignoreSecondTaps } from "./taps.ts";
import { prepareTyping } from "./typing.ts";
import { say, tongue } from "./words.ts";

const STOP_DELAY_MILLISECONDS = 300;

/** A label of the main bar, in the language of the screen in view. */
function named(suit: string, name: Parameters<typeof say>[0]): Child {
  const label = h("span");
  onAddress(() => fill(label, h("i", { "aria-hidden": "true" }, suit), say(name)));
  return label;
}

function screens(): Screen {
  const explore = (): Screen =>
    tabs("prompt", [
      ["entries", "Entries", prompt],
      ["scripts", "Scripts", scripts],
      ["files", "Files", files],
    ]);
  const log = (): Screen =>
    tabs("log", [
      ["table", "Table", () => withHands("log/table", table())],
      ["sessions", "Sessions", () => withHands("log/sessions", sessions())],
      ["equity", "Equity", equity],
      ["report", "Report", report],
      ["bankroll", "Bankroll", bankroll],
      ["import", "Import", importing],
      ["backup", "Backup", backup],
    ]);
  return tabs(
    "",
    [
      ["prompt", named("♠\ufe0e", "prompt"), explore],
      ["learn", named("♦\ufe0e", "learn"), courses, true],
      ["skat", named("♣\ufe0e", "skat"), skat],
      ["log", named("♥\ufe0e", "log"), log],
      [SHARED, null, shared],
      [WELCOME, null, welcome],
    ],
    h("h1", {}, "cardsh"),
  );
}

/** It appears once something has run for a moment. */
function stopButton(): HTMLElement {
  let timer: number | undefined;
  const stop = (): void => {
    for (const busy of working.engines) busy.stop();
  };
  const element = button("", stop, { class: "stop", title: "Escape", hidden: true });
  working.addEventListener("change", () => {
    clearTimeout(timer);
    element.textContent = say("stop");
    if (working.engines.size === 0) element.hidden = true;
    else timer = setTimeout(() => (element.hidden = false), STOP_DELAY_MILLISECONDS);
  });
  addEventListener("keydown", ({ key }) => key === "Escape" && !element.hidden && stop());
  return element;
}

async function warnIfUnstored(banner: HTMLElement): Promise<void> {
  banner.hidden = !(await engine.isStorageRefused);
}

function keepInStep(screen: Screen): void {
  const otherTabs = new BroadcastChannel("cardsh");
  otherTabs.onmessage = () => document.hidden || screen.refresh?.();
  document.addEventListener("visibilitychange", () => document.hidden || screen.refresh?.());
  document.addEventListener("visibilitychange", () => document.hidden && leaveDrafts());
  addEventListener("pagehide", leaveDrafts);
  engine.addEventListener("write", () => otherTabs.postMessage("written"));
  // Unless it is asked, a browser that runs short of room may delete the log.
  engine.addEventListener("write", () => navigator.storage?.persist(), { once: true });
}

/** A start without an address opens where the last visit ended, and the first one on the welcome. */
function takeUpAgain(main: HTMLElement): void {
  if (address() === "") replaceAddress(main, recall("place") ?? WELCOME);
  const notePlace = (): void => {
    // Someone else's script is no place of one's own.
    if (!address().startsWith(SHARED)) remember("place", placeToReturnTo(), "browser");
  };
  onAddress(notePlace);
  // Of several tabs, it is the one that was looked at last.
  addEventListener("focus", notePlace);
}

async function start(main: HTMLElement): Promise<void> {
  takeUpAgain(main);
  onAddress(() => (document.documentElement.lang = tongue()));
  const banner = h("p", { class: "banner", role: "alert" });
  await Promise.all([warnIfUnstored(banner), prepareTyping()]);
  engine.addEventListener("restart", () => warnIfUnstored(banner));
  const screen = screens();
  const show = (): Promise<void> => screen.show(address());
  fill(
    main,
    banner,
    screen.element,
    receipts(() => screen.refresh?.()),
    stopButton(),
  );
  onAddress(() => fill(banner, say("unkept"), " ", reloadButton()));
  // Showing the screen anew takes its error away.
  onRepair(() => write((it) => engine.ask("log.repair", {}, it)).then(show));
  ignoreSecondTaps();
  addEventListener("hashchange", show);
  // A file that misses its place would take the page's.
  for (const drag of ["dragover", "drop"]) addEventListener(drag, (it) => it.preventDefault());
  keepInStep(screen);
  // Where it is refused, as over plain HTTP, the page works all the same, but only online.
  navigator.serviceWorker?.register("offline.js").catch(() => {});
  await show();
}

const main = document.querySelector("main") ?? document.body;
start(main).catch((error) => {
  fill(
    main,
    h("p", { class: "banner", role: "alert" }, `cardsh could not start: ${error} `, reloadButton()),
  );
});
