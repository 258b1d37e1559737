import assert from "node:assert/strict";
import {
  cardsh,
  enter,
  follow,
  PHONE,
  press,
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

  await type(page, "The game, as it is called", "Ben Nul");
  await press(page, "Enter");
  await see(page, /did you mean/i);
  await type(page, "The game, as it is called", "Ben Null");
  await press(page, "Enter");
  await press(page, "Correct game 2");
  for (const key of ["lost", "Enter"]) await press(page, key);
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
  const call = page.getByLabel("The game, as it is called");
  await seat(page, ["Ann", "Schwarz", "Cy Re"]);
  const key = (line, name) =>
    page.locator(".pad > div").nth(line).getByRole("button", { name, exact: true });

  await call.fill("ann grand with 2 Hand Schneider announced");
  await tap(key(3, "Schwarz"));
  await press(page, "Enter");
  await page.locator(".sheet").getByText("+168").waitFor();

  await call.fill("Schwarz Null ouvert bid 30");
  const lit = await page.locator(".pad [aria-pressed=true]").allInnerTexts();
  assert.deepEqual(lit, ["Schwarz", "Null", "Ouvert"]);
  await tap(key(0, "Cy Re"));
  for (const name of ["Kontra", "Re", "Ouvert"]) await tap(key(3, name));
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
    [["Di", "Hearts", "with 1", ["overbid…", "bid 24"]], "-60"],
    [["Cy", "Grand", "passed in"], "passed in"],
  ];
  for (const [keys, value] of games) {
    for (const key of [...keys, "Enter"]) {
      if (Array.isArray(key)) await page.getByLabel(key[0]).selectOption({ label: key[1] });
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
});
