// The page: its screens, and what stands above them all.

import { address, onAddress } from "./address.ts";
import { button, type Child, fill, h } from "./dom.ts";
import { engine, working } from "./engine.ts";
import { SHARED } from "./link.ts";
import { tabs } from "./navigation.ts";
import { receipts, write } from "./receipts.ts";
import { reloadButton } from "./reload.ts";
import { leaveDrafts } from "./remembered.ts";
import { onRepair } from "./repair.ts";
import type { Screen } from "./screen.ts";
import { backup } from "./screens/backup.ts";
import { bankroll } from "./screens/bankroll.ts";
import { courses } from "./screens/courses.ts";
import { files } from "./screens/files.ts";
import { importing } from "./screens/importing.ts";
import { prompt } from "./screens/prompt.ts";
import { report } from "./screens/report.ts";
import { scripts } from "./screens/scripts.ts";
import { sessions } from "./screens/sessions.ts";
import { shared } from "./screens/shared.ts";
import { skat } from "./screens/skat.ts";
import { table } from "./screens/table.ts";
import { ignoreSecondTaps } from "./taps.ts";
import { prepareTyping } from "./typing.ts";
import { say } from "./words.ts";

const STOP_DELAY_MILLISECONDS = 300;

function screens(): Screen {
  const named = (suit: string, name: string): Child =>
    h("span", {}, h("i", { "aria-hidden": "true" }, suit), name);
  const explore = (): Screen =>
    tabs("prompt", [
      ["entries", "Entries", prompt],
      ["scripts", "Scripts", scripts],
      ["files", "Files", files],
    ]);
  const log = (): Screen =>
    tabs("log", [
      ["table", "Table", table],
      ["sessions", "Sessions", sessions],
      ["report", "Report", report],
      ["bankroll", "Bankroll", bankroll],
      ["import", "Import", importing],
      ["backup", "Backup", backup],
    ]);
  return tabs(
    "",
    [
      ["prompt", named("♠\ufe0e", "Prompt"), explore],
      ["learn", named("♦\ufe0e", "Learn"), courses, true],
      ["skat", named("♣\ufe0e", "Skat"), skat],
      ["log", named("♥\ufe0e", "Log"), log],
      [SHARED, null, shared],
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

async function start(main: HTMLElement): Promise<void> {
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
