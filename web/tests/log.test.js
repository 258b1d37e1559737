import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import {
  cardsh,
  choose,
  downloaded,
  enter,
  follow,
  PHONE,
  press,
  ROOT,
  see,
  type,
  visits,
} from "./rig.js";

const visit = visits();

async function send(page, fields, button) {
  for (const [label, text] of Object.entries(fields)) await type(page, label, text);
  await press(page, button);
}

visit("a night is played, corrected and reported", PHONE, async ({ open }) => {
  const page = await open("log/table");
  await send(page, { Venue: "Aria", Stakes: "1/3", "Buy-in": "300" }, "Sit down");
  await send(page, { Adding: "200" }, "Rebuy");
  await page.locator(".status").getByText("500").waitFor();
  await press(page, "Pause");
  await page.getByRole("button", { name: "Resume" }).waitFor();
  await page.reload();
  await press(page, "Resume");
  await page.getByRole("button", { name: "Pause" }).waitFor();
  await send(page, { "Leaving with": "815" }, "Cash out");
  await page.locator(".receipt").getByText("315").waitFor();

  await follow(page, "Sessions");
  await press(page, "Edit session 1");
  await send(page, { "Cash-out": "eight" }, "Save");
  await page.getByRole("alert").getByText("eight").waitFor();
  await send(page, { "Cash-out": "1,015.50" }, "Save");
  await page.locator(".rows").getByText("515.50").waitFor();
  await press(page, "Undo");
  await page.locator(".rows").getByText("315").waitFor();

  await follow(page, "Bankroll");
  await send(page, { Amount: "5000" }, "Add");
  await see(page, "5,315");
  await follow(page, "Report");
  await see(page, "Aria");
  await page.locator("figure svg").first().waitFor();
});

visit("a running session is corrected, and a slip taken back later", PHONE, async ({ open }) => {
  const page = await open("log/table");
  await send(page, { "Buy-in": "3000" }, "Sit down");
  await send(page, { "Leaving with": "450" }, "Pause");
  await press(page, "Resume");
  await page.getByRole("button", { name: "Pause" }).waitFor();
  assert.equal(await page.getByLabel("Leaving with").inputValue(), "450");

  await follow(page, "Sessions");
  await press(page, "Edit session 1");
  await send(page, { "Buy-in": "300" }, "Save");
  await page.locator(".receipt").waitFor();
  await follow(page, "Table");
  await press(page, "Cash out");
  await page.locator(".receipt").getByText("150").waitFor();

  const later = await open("log/sessions");
  await later.getByRole("button", { name: "Take back" }).click();
  await later.locator(".rows").getByText("running").waitFor();
});

visit("the house rules hold at the table", PHONE, async ({ open }) => {
  const page = await open();
  await enter(page, 'write_text("rules.rhai", `on("rebuy", |it| { throw "go home" });`)');
  await follow(page, "Log");
  await send(page, { "Buy-in": "300" }, "Sit down");
  await send(page, { Adding: "200" }, "Rebuy");
  await page.getByRole("alert").getByText("go home").first().waitFor();
  assert.match(await page.locator(".status").innerText(), /300/);
});

visit("a sheet's questions and mapping come before it is stored", async ({ open }) => {
  const sheet = "\ufeffDate;Room;Profit\r\n03/04/26;Aria;120\r\n05/04/26;Wynn;-20\r\n";
  const page = await open("log/import");
  const other = await open();
  await choose(page, "nights.csv", sheet);
  await press(page, "The day comes first");
  await see(page, "Room");
  await see(page, "from 3 April 2026 to 5 April 2026");
  assert.equal(await enter(other, "sessions().len()"), "0");
  await press(page, "Store it");
  await follow(page, "See the report");
  await see(page, "Wynn");
  assert.equal(await enter(other, "sessions()[0].date"), '"2026-04-03"');
  await follow(page, "Import");
  await press(page, "Undo");
  await page.getByRole("button", { name: "Undo" }).waitFor({ state: "detached" });
  assert.equal(await enter(other, "sessions().len()"), "0");
});

visit("a workbook is imported as the terminal imports it", async ({ open, folder }) => {
  const workbook = join(ROOT, "tests/fixtures/import/year.xlsx");
  const page = await open("log/import");
  await choose(page, "nights.xlsx", readFileSync(workbook));
  await press(page, "Store it");
  await page.getByRole("link", { name: "See the report" }).waitFor();
  await follow(page, "Prompt");
  cardsh(folder, ["import", workbook]);
  assert.equal(await enter(page, "print(sessions())"), cardsh(folder, ["-e", "print(sessions())"]));
});

visit("backups are merged both ways with the terminal", async ({ open, folder }) => {
  const page = await open();
  await enter(page, 'add_session(#{date: "2026-03-06", net: 50, note: "=1+1"})');
  cardsh(folder, ["-e", 'add_session(#{date: "2026-03-07", net: 7})']);
  await follow(page, "Log");
  await follow(page, "Backup");
  cardsh(folder, ["merge", await downloaded(page, "Download a backup", folder)]);
  assert.equal(cardsh(folder, ["-e", "stats().profit"]), "57");

  await choose(page, "notes.db", "no log at all");
  await page.getByRole("alert").getByText("notes.db").waitFor();
  cardsh(folder, ["backup", "laptop.db"]);
  await choose(page, "laptop.db", readFileSync(join(folder, "laptop.db")));
  await page.locator(".receipt").getByText("1 session").waitFor();
  const exported = readFileSync(await downloaded(page, "Sessions", folder), "utf8");
  cardsh(folder, ["export", "all.csv"]);
  const withoutIds = (csv) => csv.replace(/^\d+,/gm, "");
  assert.equal(withoutIds(exported), withoutIds(readFileSync(join(folder, "all.csv"), "utf8")));
});
