// What holds for every screen.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { cardsh, choose, enter, PHONE, press, ROOT, see, visits } from "./rig.js";

const visit = visits();
const MARKUP = "<img src=x id=planted></svg>";
/** Each with something that it shows once it is whole. */
const SCREENS = {
  welcome: ".ways a",
  "prompt/scripts": ".cm-line span",
  "prompt/files": ".rows li",
  "shared/name=a.rhai&text=print(1)&end=1": ".cm-line span",
  learn: ".pips",
  "learn/card-games": ".task",
  "skat/drill": ".bids",
  "skat/advice": ".card",
  "skat/list": ".sheet td",
  "log/table": "form",
  "log/sessions": ".rows li",
  "log/sessions/1": "textarea",
  "log/sessions/4/hands": ".streets",
  "log/sessions/4/hands/1": ".streets",
  "log/table/4/hands/new": ".suits",
  "log/equity": ".equity .aside",
  "log/report": "figure svg",
  "log/bankroll": ".rows li",
  "log/import": "td",
  "log/backup": ".drop",
};

const SIZES = { phone: { width: 360, height: 640 }, tablet: { width: 1024, height: 768 } };
/** The width of A4 within its margins. */
const PAPER = { width: 700, height: 1000 };

function faultsOfScreen(width) {
  const controls = [...document.querySelectorAll("input, select, textarea, button, a")];
  const isNamed = (it) =>
    it.ariaLabel || it.labels?.length || it.textContent || it.firstChild?.ariaLabel;
  const isCut = (cell) => {
    const frame = cell.closest(".fitted, .sheet, body").getBoundingClientRect();
    return (
      cell.scrollWidth > cell.clientWidth + 1 ||
      cell.getBoundingClientRect().right > frame.right + 1
    );
  };
  const bids = document.querySelector(".bids")?.getBoundingClientRect();
  return [
    ...controls.filter((it) => !isNamed(it)).map((it) => `no label: ${it.outerHTML}`),
    ...[...document.querySelectorAll("td, th, dd, .tabs nav")]
      .filter(isCut)
      .map((it) => `cut: ${it.textContent}`),
    document.querySelector("#planted") && "text became markup",
    document.documentElement.scrollWidth > width && "too wide",
    bids?.bottom > innerHeight - 56 && "a bid is below the fold",
    document.querySelector("[role=alert]:not([hidden])")?.textContent,
  ].filter(Boolean);
}

/** With PICTURES set to a folder, it leaves a picture of each there. */
async function inspect(page, name, sizes) {
  for (const [device, size] of Object.entries(sizes)) {
    await page.setViewportSize(size);
    await page.waitForTimeout(200);
    const path = `${process.env.PICTURES}/${device}-${name.replaceAll("/", "-")}.png`;
    if (process.env.PICTURES) await page.screenshot({ path, fullPage: true });
    assert.deepEqual(await page.evaluate(faultsOfScreen, size.width), [], `${name} on ${device}`);
  }
}

visit(
  "each screen fits, is labelled, and keeps text as text",
  PHONE,
  async ({ open, context, folder }) => {
    const page = await open();
    const text = JSON.stringify(MARKUP);
    const nights = `for day in 1..4 { add_session(#{date: "2026-03-0" + day, net: 1234567.25 * day, hours: 4.5,
    currency: "HUF", stakes: day + "00/" + day + "000", venue: [${text}, "Aria"][day % 2]}); }`;
    const shown = await enter(
      page,
      `{ ${nights} deposit(5, ${text});
    home_currency("HUF"); set_rate("EUR", 385.25); sit(#{buy_in: 100000, venue: ${text}});
    record_hand(#{cards: "10s 10h", board: "10c 10d Kh Qs 2c", against: "Ah Ad", net: 123456, note: ${text}});
    skat_table([${text}, "Maximiliane", "Bartholomäus", "Friederike-Luise"]);
    skat_game("Bartholomäus", "Grand with 4 Hand Schneider announced Kontra Re Bock lost");
    write_text("<img id=planted>", ""); plot("venue"); print(${text}) }`,
    );
    assert(shown.endsWith(MARKUP), shown);
    await inspect(page, "prompt", SIZES);
    const bar = await page.locator(".entry svg rect").last().getAttribute("width");
    assert(Number(bar) > 40, "the labels leave the bars no room");
    for (const [address, part] of Object.entries(SCREENS)) {
      await page.goto(page.url().replace(/#.*/, `#${address}`));
      if (address === "log/import")
        await choose(
          page,
          "a.csv",
          "date,venue,buy-in,cash-out,hours\n2026-01-02,Aria,120000,1234567.25,4\n",
        );
      await page.locator(part).first().waitFor();
      await inspect(page, address, SIZES);
      if (!/^(skat\/list|log|prompt|welcome)/.test(address)) continue;
      await page.emulateMedia({ media: "print" });
      await inspect(page, address, { paper: PAPER });
      await page.emulateMedia({ media: "screen" });
    }
    await page.goto(page.url().replace(/#.*/, "#log/import"));
    await choose(
      page,
      `${MARKUP.slice(0, 22)}.txt`,
      readFileSync(join(ROOT, "tests/fixtures/online_log/cash.txt")),
    );
    await press(page, "Store it");
    await see(page, "By stakes");
    await inspect(page, "log/import/hands", SIZES);

    cardsh(folder, ["-e", nights]);
    cardsh(folder, ["report", "--html", "report.html"]);
    const report = await context.newPage();
    await report.setContent(readFileSync(join(folder, "report.html"), "utf8"));
    await inspect(report, "html", SIZES);
  },
);

test("the page is at most 3.6 MB with gzip", () => {
  const dist = join(ROOT, "web/dist");
  const sizes = readdirSync(dist).map((file) => gzipSync(readFileSync(join(dist, file))).length);
  assert(sizes.reduce((sum, size) => sum + size) <= 3.6e6);
});
