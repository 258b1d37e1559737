// What holds for every screen.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { enter, PHONE, ROOT, visits } from "./rig.js";

const visit = visits();
const MARKUP = "<img src=x id=planted></svg>";
/** Each with something that it shows once it is whole. */
const SCREENS = {
  "prompt/scripts": ".cm-line span",
  "prompt/files": ".rows li",
  learn: ".pips",
  "learn/card-games": ".task",
  "skat/drill": ".bids",
  "skat/advice": ".card",
  "skat/list": ".sheet td",
  "log/table": "form",
  "log/sessions": ".rows li",
  "log/report": "figure svg",
  "log/bankroll": ".rows li",
  "log/import": ".drop",
  "log/backup": ".drop",
};

function faultsOfScreen() {
  const controls = [...document.querySelectorAll("input, select, textarea, button, a")];
  const isNamed = (it) =>
    it.ariaLabel || it.labels?.length || it.textContent || it.firstChild?.ariaLabel;
  return [
    ...controls.filter((it) => !isNamed(it)).map((it) => `no label: ${it.outerHTML}`),
    document.querySelector("#planted") && "text became markup",
    document.documentElement.scrollWidth > 390 && "too wide",
    document.querySelector("[role=alert]:not([hidden])")?.textContent,
  ].filter(Boolean);
}

visit("each screen fits a phone, is labelled, and keeps text as text", PHONE, async ({ open }) => {
  const page = await open();
  const text = JSON.stringify(MARKUP);
  const shown = await enter(
    page,
    `{ for day in 1..3 { add_session(#{date: "2026-03-0" + day, net: 5, venue: ${text}}); }
    deposit(5, ${text}); skat_table([${text}, "Maximiliane", "Bartholomäus", "Di"]);
    skat_game("Di", "Grand with 4 Hand Schneider announced"); write_text("<img id=planted>", "");
    plot("venue"); print(${text}) }`,
  );
  assert(shown.endsWith(MARKUP), shown);
  assert.deepEqual(await page.evaluate(faultsOfScreen), []);
  for (const [address, part] of Object.entries(SCREENS)) {
    await page.goto(page.url().replace(/#.*/, `#${address}`));
    await page.locator(part).first().waitFor();
    assert.deepEqual(await page.evaluate(faultsOfScreen), [], address);
  }
});

test("the page is at most 3.3 MB with gzip", () => {
  const dist = join(ROOT, "web/dist");
  const sizes = readdirSync(dist).map((file) => gzipSync(readFileSync(join(dist, file))).length);
  assert(sizes.reduce((sum, size) => sum + size) <= 3.3e6);
});
