import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import {
  cardsh,
  enter,
  follow,
  PHONE,
  press,
  program,
  ROOT,
  receipt,
  seat,
  see,
  send,
  tap,
  type,
  visits,
} from "./rig.js";

const visit = visits();
const CALL = "The game, as it is called";
const SMALL_PHONE = { ...PHONE, viewport: { width: 360, height: 640 } };
const LONG_NAMES = ["Müller, H.", "Maximiliane", "Bartholomäus", "Friederike-Luise"];

/** The list's screen, after so many games at four seats. */
async function evening(open, games) {
  const page = await open("prompt");
  await enter(
    page,
    `{ let names = ${JSON.stringify(LONG_NAMES)}; skat_table(names);
       for game in 1..=${games} { skat_game(names[game % 4], "Clubs with " + (1 + game % 3)); } }`,
  );
  await follow(page, "Skat");
  await follow(page, "List");
  await see(page, `Game ${games + 1} · `);
  return page;
}

async function play(page, call, game) {
  await send(page, { [CALL]: call }, "Enter");
  await receipt(page, `Entered: Game ${game}`);
  await see(page, `Game ${game + 1} · `);
}

/** Runs in the page. */
function outOfSight(selector) {
  const isInView = (it) => {
    const { x, y, width, height } = it.getBoundingClientRect();
    const isUncovered = (down) => it.contains(document.elementFromPoint(x + width / 2, y + down));
    const fits = x + width <= it.parentElement.getBoundingClientRect().right + 1;
    return fits && [2, height - 2].every(isUncovered);
  };
  const all = [...document.querySelectorAll(selector)].filter((it) => !it.hidden);
  return all.length === 0
    ? [selector]
    : all.filter((it) => !isInView(it)).map((it) => it.outerHTML);
}

/** Runs in the page. A hyphen ends a word. */
function brokenOrCutNames() {
  const faults = [];
  for (const name of document.querySelectorAll(".name > span, .sheet td:nth-child(3)")) {
    if (name.scrollWidth > name.clientWidth) faults.push(name.textContent);
    for (const word of name.textContent.matchAll(/[^ -]+/g)) {
      const range = new Range();
      range.setStart(name.firstChild, word.index);
      range.setEnd(name.firstChild, word.index + word[0].length);
      if (range.getClientRects().length > 1) faults.push(word[0]);
    }
  }
  return faults;
}

async function lastRow(page) {
  return (await page.locator(".sheet tbody tr:has(button)").last().innerText()).split(/\s+/);
}

visit("the drill marks ten hands as the teaching rule does", PHONE, async ({ open, folder }) => {
  const page = await open("skat/drill");
  for (let hand = 1; hand <= 10; hand++) {
    await see(page, `Hand ${hand}`);
    const names = await page
      .locator(".hand .card")
      .evaluateAll((all) => all.map((it) => it.ariaLabel));
    if (hand === 4 && process.env.UPDATE_PICTURE) {
      await page.screenshot({ path: `${ROOT}/docs/page.png` });
    }
    const right = cardsh(folder, ["-e", `game_value("${names.join(", ")}")`]);
    const wrong = right === "pass" ? "24 Clubs" : "pass";
    if (hand === 5) {
      await page.reload();
      await page.getByRole("img", { name: names[0] }).waitFor();
    }
    await tap(page.getByRole("button", { name: hand === 3 ? wrong : right }));
    if (hand < 10) await press(page, "Next hand");
  }
  await page.getByRole("img", { name: "✓ 9 / 10" }).waitFor();
  await press(page, "Play again");
  await see(page, "Hand 1");
});

visit("a drill, its verdict and tapped cards outlast the tab", PHONE, async ({ open }) => {
  const first = await open("skat/drill");
  const cards = (page) => page.locator(".hand").innerText();
  await press(first, "pass");
  await first.getByRole("button", { name: "Next hand" }).waitFor();
  const verdict = await first.locator(".drill").innerText();
  await first.reload();
  await first.getByRole("button", { name: "Next hand" }).waitFor();
  assert.equal(await first.locator(".drill").innerText(), verdict);
  await press(first, "Next hand");
  const dealt = await cards(first);
  await follow(first, "Advice");
  for (const key of ["Clubs J", "Rearhand"]) await press(first, key);
  await first.close();

  const page = await open("skat/advice");
  await see(page, "1/10");
  for (const name of ["Clubs J", "Rearhand"]) {
    await page.getByRole("button", { name, pressed: true }).waitFor();
  }
  await follow(page, "Practise");
  await see(page, "Hand 2");
  assert.equal(await cards(page), dealt);
});

visit("ten tapped cards get advice, in either language", PHONE, async ({ open }) => {
  const page = await open("skat/advice");
  const hand = "Hearts J,Diamonds J,Clubs A,Clubs 10,Clubs K,Clubs 9,Hearts A,Hearts 10,Spades 7";
  for (const card of [...hand.split(","), "Diamonds 8"]) await press(page, card);
  await see(page, /^Bid up to 72, for Grand/);
  await press(page, "Deutsch");
  await see(page, /Reize bis 72/);
});

visit("a list is kept, corrected, settled and printed", PHONE, async ({ open }) => {
  const page = await open("skat/list");
  await seat(page, ["Ann", "Ben", "Cy"]);
  for (const key of ["Ann", "Spades", "with 2", "Hand", "Enter"]) await press(page, key);
  await page.getByRole("button", { name: "Correct game 1" }).waitFor();
  assert.deepEqual((await lastRow(page)).slice(-4), ["+44", "94", "0", "0"]);

  await type(page, CALL, "Ben Nul");
  await press(page, "Enter");
  await see(page, /did you mean/i);
  await type(page, CALL, "Ben Null");
  await press(page, "Enter");
  await press(page, "Correct game 2");
  for (const key of ["lost", "Replace game 2"]) await press(page, key);
  await page.locator(".sheet").getByText("-46").first().waitFor();

  await page.reload();
  await press(page, "Settle");
  await see(page, /Ann 44, Ben -46, Cy 0.*Ben pays Ann 1\.34/s);
  await page.emulateMedia({ media: "print" });
  assert(await page.getByRole("table").isVisible());
  assert(!(await page.getByRole("button", { name: "Enter" }).isVisible()));
  await page.emulateMedia({ media: "screen" });
  await follow(page, "Prompt");
  assert.equal(await enter(page, "skat_standings().map(|it| it.points)"), "[44, 0, -46]");
});

visit("a key changes only its own words of a call", PHONE, async ({ open }) => {
  const page = await open("skat/list");
  const call = page.getByLabel(CALL);
  await seat(page, ["Ann", "Schwarz", "Cy Re"]);
  const key = (line, name) =>
    page.locator(".pad > div").nth(line).getByRole("button", { name, exact: true });

  await call.fill("ann grand with 2 Hand Schneider announced");
  await tap(key(4, "Schwarz"));
  await press(page, "Enter");
  await page.locator(".sheet").getByText("+168").waitFor();

  await call.fill("Schwarz Null ouvert bid 30");
  const lit = await page.locator(".pad [aria-pressed=true]").allInnerTexts();
  assert.deepEqual(lit, ["Schwarz", "Null", "Ouvert"]);
  await tap(key(0, "Cy Re"));
  for (const name of ["Kontra", "Re", "Ouvert"]) await press(page, name);
  assert.equal(await call.inputValue(), "Cy Re Null bid 30 Kontra Re");

  await press(page, "Correct game 1");
  await press(page, "Cancel");
  assert.equal(await call.inputValue(), "Cy Re Null bid 30 Kontra Re");
  await press(page, "Correct game 1");
  await page.reload();
  await tap(key(1, "Null"));
  assert.equal(await call.inputValue(), "Ann Null Hand");
});

visit("every kind of game has its keys, and an earlier list opens", PHONE, async ({ open }) => {
  const page = await open("skat/list");
  await seat(page, ["Ann", "Ben", "Cy", "Di"]);
  const games = [
    [["Ben", ["Ramsch…", "Ramsch 68"], "2 Jungfrauen"], "-272"],
    [["Ann", "Clubs", ["more…", "with 7"]], "+96"],
    [["Di", "Hearts", "with 1", ["bid…", "bid 24"]], "-60"],
    [["Cy", "Grand", "passed in"], "passed in"],
  ];
  for (const [keys, value] of games) {
    for (const key of [...keys, "Enter"]) {
      if (Array.isArray(key))
        await page.getByLabel(key[0], { exact: true }).selectOption({ label: key[1] });
      else await press(page, key);
    }
    await page.locator(".sheet tbody").getByText(value).first().waitFor();
  }
  await press(page, "Correct game 1");
  await press(page, "Delete");
  await receipt(page, "Ann would deal game 2");

  await tap(page.getByText("New list", { exact: true }));
  await seat(page, ["Eve", "Fay", "Gil", ""]);
  await page.getByLabel("Open another list").selectOption("1");
  await see(page, "This list is over");
  await page.reload();
  await press(page, "Settle");
  await see(page, "Ann 96, Ben -272, Cy 0, Di -60");
});

visit("a German browser gets German", { locale: "de-DE" }, async ({ open }) => {
  const page = await open("skat/list");
  await seat(page, ["Lena", "Papa", "Jürgen"], ["Spieler", "Liste beginnen"]);
  for (const key of ["Jürgen", "Karo", "ohne 3", "verloren", "Eintragen"]) await press(page, key);
  await page.locator(".sheet").getByText("-72").first().waitFor();
  await press(page, "Rückgängig");
  await receipt(page, "Rückgängig gemacht – Eingetragen: Spiel 1, Jürgen Karo ohne 3 verloren");
  await page.getByText("-72").first().waitFor({ state: "detached" });
  await press(page, "Wiederherstellen");
  await page.locator(".sheet").getByText("-72").first().waitFor();
  await send(page, { "Das Spiel, wie es angesagt wird": "Oma Null" }, "Eintragen");
  await receipt(page, /^Fehler: beginne mit dem Namen des Spielers \(.*\)$/);
  await see(page, /^Skatliste 1 vom \d\d\.\d\d\.\d{4}$/);
});

visit("a won game keeps its bid for a correction", PHONE, async ({ open }) => {
  const page = await open("skat/list");
  await seat(page, ["Ann", "Ben", "Cy"]);
  await play(page, "Ann Kreuz mit 2 gereizt 36", 1);
  await press(page, "Correct game 1");
  await page.locator(".receipts").waitFor({ state: "hidden" });
  for (const key of ["with 1", "Replace game 1"]) await press(page, key);
  await page.locator(".sheet").getByText("-72").first().waitFor();
});

visit("a correction is marked, and Back or another screen ends it", PHONE, async ({ open }) => {
  const page = await evening(open, 2);
  const marked = page.locator(".sheet tr.correcting");
  const ended = async () => {
    await page.getByRole("button", { name: "Enter", exact: true }).waitFor();
    assert.equal(await marked.count(), 0);
    assert.equal(await page.getByLabel(CALL).inputValue(), "Grand");
  };
  await press(page, "Grand");

  for (const game of [2, 1]) await press(page, `Correct game ${game}`);
  await page.getByRole("button", { name: "Replace game 1" }).waitFor();
  assert.match(await marked.innerText(), /^1\s+Maximiliane/);
  await press(page, "Hand");
  await page.reload();
  await marked.waitFor();
  assert.equal(await page.getByLabel(CALL).inputValue(), "Maximiliane Clubs with 2 Hand");
  await page.goBack();
  await ended();

  await press(page, "Correct game 1");
  await marked.waitFor();
  assert.equal(await page.getByLabel(CALL).inputValue(), "Maximiliane Clubs with 2");
  for (const link of ["Log", "Skat"]) await follow(page, link);
  await ended();
});

visit("a session's correction stays open only with what is typed in it", async ({ open }) => {
  const page = await open("prompt");
  await enter(page, 'add_session(#{date: "2026-01-02", net: 5})');
  for (const link of ["Log", "Sessions"]) await follow(page, link);
  await press(page, "Edit session 1");
  await page.locator(".correcting").getByText("Correcting session 1").waitFor();
  for (const link of ["Report", "Sessions"]) await follow(page, link);
  await press(page, "Edit session 1");
  await type(page, "Venue", "Aria");
  for (const link of ["Report", "Sessions"]) await follow(page, link);
  assert.equal(await page.locator(".correcting").getByLabel("Venue").inputValue(), "Aria");
  await page.goto(page.url().replace(/\/1$/, ""));
  await page.locator(".correcting").waitFor({ state: "detached" });
});

visit("the standings, the dealer and the pad stay in view", SMALL_PHONE, async ({ open }) => {
  const page = await evening(open, 36);
  const needed = ".calling :is(h3, .totals, button, select, input)";
  for (const [width, height] of [
    [768, 1024],
    [1024, 768],
    [360, 640],
  ]) {
    await page.setViewportSize({ width, height });
    await page.evaluate(() => scrollTo(0, 1500));
    await page.reload();
    await see(page, "Game 37 · Müller, H. deals next.");
    assert.deepEqual(await page.evaluate(outOfSight, needed), [], `at ${width}`);
    assert.deepEqual(await page.evaluate(brokenOrCutNames), [], `at ${width}`);
  }

  assert(await page.getByRole("button", { name: "Müller, H." }).isDisabled());
  await play(page, "Bartholomäus Hearts with 1 bid 24 Kontra Re", 37);
  await see(page, "Game 38 · Maximiliane deals next.");
  await press(page, "Müller, H.");
  await page.locator(".receipts").waitFor({ state: "hidden" });
  assert.deepEqual(await page.evaluate(outOfSight, needed), []);
  await press(page, "Null");
  await page.reload();
  await press(page, "Enter");
  await see(page, "Game 39 · ");
  const totals = await page.getByRole("group", { name: "Standings" }).locator("b").allInnerTexts();
  assert.deepEqual(totals, ["877", "804", "484", "804"]);
  await page.reload();
  assert.equal(await page.getByLabel(CALL).inputValue(), "");
});

visit("each printed page has the names, and only the last the points", async ({ open }) => {
  const page = await evening(open, 96);
  const input = await page.pdf({ format: "A4" });
  const text = execFileSync(program("pdftotext"), ["-", "-"], { input, encoding: "utf8" });
  const pages = text.split("\f").slice(0, -1);
  assert(pages.length > 1);
  for (const printed of pages) {
    assert.match(printed, /declarer/);
    assert.equal(printed.includes("Game points"), printed === pages.at(-1));
  }
});

visit("a list keeps its stake, and a receipt stays with its list", PHONE, async ({ open }) => {
  const page = await open("skat/list");
  const stake = page.getByLabel("Stake for a point");
  await seat(page, ["Ann", "Ben", "Cy"]);
  await play(page, "Ann Null", 1);
  await send(page, { "Stake for a point": "2" }, "Settle");
  await receipt(page, "needs its unit");
  await send(page, { "Stake for a point": "2 Cent" }, "Settle");
  await see(page, "Ben pays Ann 0.46");

  await tap(page.getByText("New list", { exact: true }));
  await seat(page, ["Eve", "Fay", "Gil"]);
  await send(page, { "Stake for a point": "0,10 €" }, "Settle");
  await play(page, "Eve Null", 1);
  await see(page, "Fay pays Eve 2.30 €");
  await page.getByLabel("Open another list").selectOption("1");
  await see(page, "This list is over");
  await page.locator(".receipts").waitFor({ state: "hidden" });
  await page.reload();
  await see(page, "Ben pays Ann 0.46");
  assert.equal(await stake.inputValue(), "2 cents");
});

visit("a name is corrected, and a list taken back", PHONE, async ({ open }) => {
  const page = await open("skat/list");
  await seat(page, ["Ann", "Ben", "Zy"]);
  await play(page, "Zy Null", 1);
  await tap(page.getByText("New list", { exact: true }));
  await seat(page, ["Eve", "Fay", "Gil"]);
  await page.reload();
  await press(page, "Take this list back");
  await see(page, "Game 2 · Ben deals next.");

  await tap(page.getByText("Correct a name"));
  await send(page, { "Name 3": "Cy" }, "Save the names");
  await page.locator(".sheet tbody").getByText("Cy").waitFor();
  await play(page, "Cy Null", 2);
  assert.deepEqual((await lastRow(page)).slice(-3), ["0", "0", "146"]);
});
