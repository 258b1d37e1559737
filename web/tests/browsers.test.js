// The main job in the browsers that Playwright's Chromium does not stand for.

import { test } from "node:test";
import { host, inFolder } from "./rig.js";
import { BROWSERS, drive } from "./webdriver.js";

const LAST_RESULT =
  'document.querySelector(".entry:last-child:not([aria-busy]) > .output").innerText';

async function mainJob(server, { visit, reload, press, type, expect }) {
  const see = (pattern) => expect("document.body.innerText", pattern);
  async function enter(code, pattern, meanwhile = () => {}) {
    await type("Entry", code);
    await press("Run");
    await meanwhile();
    await expect(LAST_RESULT, pattern);
  }

  await visit(server.url);
  await see(/Keep a poker log/);
  await visit(`${server.url}#prompt`);
  await see(/Type Rhai or Lisp/);
  await enter(
    "fn down(n) { if n == 0 { 0 } else { 1 + down(n - 1) } } let stack = down(100); stack",
    /^100/,
  );
  await enter("(defn fall [n] (if (zero? n) 0 (+ 1 (fall (dec n))))) (+ stack (fall 500))", /600/);
  await enter("loop {}", /interrupted/, () => press("Stop"));
  for (const endless of ["down(-1)", "(fall -1)"])
    await enter(endless, new RegExp(`too deep.*${endless.match(/\w+/)}`, "s"));
  await enter("stack", /^100/);

  await visit(`${server.url}#skat`);
  await press("Deutsch");
  await press("passe");
  await see(/Nächstes Blatt/);

  await visit(`${server.url}#log`);
  await type("Buy-in", "300");
  await press("Sit down");
  await see(/Stored: sitting down/);
  await press("Note a hand");
  for (const card of ["A♠", "A♥"]) await press(card);
  await reload();
  await type("Won", "40");
  await press("Save");
  await see(/\+40/);
  await press("Back to the table");
  await type("Leaving with", "815");
  await press("Cash out");
  await see(/\+515/);

  await expect("Boolean(navigator.serviceWorker.controller)", /true/);
  server.close();
  await visit("about:blank");
  await visit(server.url);
  await see(/Sit down/);
  await visit(`${server.url}#prompt`);
  await enter("stats().profit", /^515/);
}

for (const [name, browser] of Object.entries(BROWSERS)) {
  test(`the main job is done in ${name}`, async () => {
    const server = await host();
    await inFolder((home) => drive(browser, home, (page) => mainJob(server, page))).finally(
      server.close,
    );
  });
}
