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
  receipt,
  see,
  send,
  tap,
  type,
  visits,
} from "./rig.js";

const visit = visits();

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
  await type(page, "Note", "kept");
  await send(await open("log/table"), { Adding: "200" }, "Rebuy");
  await see(page, "has changed since");
  const values = ["Buy-in", "Note"].map((it) => page.getByLabel(it).inputValue());
  assert.deepEqual(await Promise.all(values), ["3200", "kept"]);
  await send(page, { "Buy-in": "300" }, "Save");
  await page.locator(".receipt").waitFor();
  await follow(page, "Table");
  await press(page, "Cash out");
  await page.locator(".receipt").getByText("150").waitFor();

  const later = await open("log/sessions");
  await tap(later.getByRole("button", { name: "Take back" }));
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
  await tap(page.getByRole("button", { name: "The day comes first" }));
  await see(page, "Room");
  await page.getByRole("row", { name: /^2 100 +2026-04-03 2026-04-05/ }).waitFor();
  assert.equal(await enter(other, "sessions().len()"), "0");
  await press(page, "Store it");
  await press(page, "Undo");
  await receipt(page, "Undone");
  assert.equal(await enter(other, "sessions().len()"), "0");
  await press(page, "Put back");
  await receipt(page, "Put back –");
  await follow(page, "Report");
  await see(page, "Wynn");
  assert.equal(await enter(other, "sessions()[0].date"), '"2026-04-03"');
  assert(!(await page.locator(".receipts").isVisible()));

  await follow(page, "Import");
  await choose(page, "club.csv", "date,player,net\n2026-01-02,Ann,5\n2026-01-02,Ben,-5\n");
  await see(page, "Which are you?");
  await tap(page.getByRole("button", { name: /^Ben/ }));
  await page.getByRole("row", { name: /^1 -5 / }).waitFor();
});

visit("a reading in doubt shows its totals, and any part can be changed", async ({ open }) => {
  const sheet = (day) =>
    `Date,Result,Rake\n2026-01-02,50,4\n2026-01-${day},-20,6\n2026-01-16,5,1\n`;
  const page = await open("log/import");
  await choose(page, "nights.csv", sheet("09"));
  await see(page, "result = Result: 3 sessions, +35");
  await page.getByRole("button", { name: /Result − Rake\s*3 sessions, \+24/ }).waitFor();

  await page.getByText("Change how it is read").click();
  await page.getByLabel("result", { exact: true }).fill("Result - Rake");
  await press(page, "Use this result");
  await see(page, "result = Result − Rake: 3 sessions, +24");
  await press(page, "Store it");
  await page.getByRole("link", { name: "See the report" }).waitFor();

  await choose(page, "nights.csv", sheet("10"));
  await page.getByRole("button", { name: /Delete from the log\s*3 sessions, \+24/ }).click();
  await press(page, "Store it");
  await page.getByRole("link", { name: "See the report" }).waitFor();
  await follow(page, "Prompt");
  assert.equal(await enter(page, "[stats().sessions, stats().profit]"), "[3, 24]");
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

visit("two currencies become one bankroll", PHONE, async ({ open }) => {
  const page = await open("log/table");
  await send(page, { "Buy-in": "100", Currency: "EUR" }, "Sit down");
  await send(page, { "Leaving with": "200" }, "Cash out");
  await receipt(page, "+100 EUR");
  await follow(page, "Bankroll");
  await send(page, { Amount: "1000", Currency: "USD", "Date, if not today": "2020-01-02" }, "Add");
  await receipt(page, "2020-01-02");
  assert.equal(await page.getByLabel("Date, if not today").inputValue(), "");
  await send(page, { "Home currency": "USD" }, "Set");
  await send(page, { "Other currency": "EUR", "Price of one": "1,25" }, "Set the rate");
  await see(page, "1,125");
  assert.equal(await page.getByRole("heading", { name: /^Bankroll/ }).count(), 1);

  await follow(page, "Report");
  await page.getByLabel("Period").selectOption("2020");
  await page.waitForURL(/report\/2020$/);
  await follow(page, "Bankroll");
  await press(page, "Delete transaction 1");
  await receipt(page, "Deleted");
  await follow(page, "Report");
  await page.waitForURL(/report$/);
  await page.locator("figure svg").first().waitFor();
});

visit("a rate and a wrong home currency are corrected", PHONE, async ({ open }) => {
  const page = await open();
  await enter(page, 'home_currency("AUD"); deposit(100); deposit(money(1000, "EUR"))');
  await follow(page, "Log");
  await follow(page, "Bankroll");
  await see(page, "100 AUD");
  await send(page, { "Home currency": "usd" }, "Set");
  await press(page, "USD: AUD was a mistake");
  await page.locator(".rows").getByText("100 USD").waitFor();

  const rate = {
    "Other currency": "EUR",
    "Price of one": "1,085",
    "From, if not today": "2026-01-02",
  };
  await send(page, rate, "Set the rate");
  await see(page, "1,185 USD");
  await press(page, "Edit the rate of EUR from 2026-01-02");
  await send(
    page,
    { "Price of one": "1,2", "From, if not today": "2026-01-01" },
    "Replace the rate",
  );
  await see(page, "1,300 USD");
  await press(page, "Delete the rate of EUR from 2026-01-01");
  await receipt(page, "Deleted the rate");
  assert.equal(await page.getByRole("button", { name: "Edit the rate" }).count(), 0);
});

visit("what is put back outlasts a merge with a backup from between", async ({ open, folder }) => {
  const page = await open("log/sessions/new");
  await send(page, { Net: "50" }, "Save");
  await press(page, "Undo");
  await receipt(page, "Undone");
  const other = await open("log/backup");
  const between = await downloaded(other, "Download a backup", folder);
  await press(page, "Put back");
  await receipt(page, "Put back –");
  await choose(other, "between.db", readFileSync(between));
  await other.locator(".receipt").waitFor();
  assert.equal(await enter(await open(), "stats().profit"), "50");
});

/** Makes it this time for the engine, which has its own thread and so its own clock. */
function setClock(page, time) {
  return page.workers()[0].evaluate((time) => {
    globalThis.RealDate ??= Date;
    globalThis.Date = class extends RealDate {
      constructor(...given) {
        super(...(given.length > 0 ? given : [time]));
      }
      static now() {
        return RealDate.parse(time);
      }
    };
  }, time);
}

visit("a time that looks like a slip is asked about", PHONE, async ({ open }) => {
  const page = await open("log/table");
  await setClock(page, "2026-03-07T00:10Z");
  await send(page, { "Buy-in": "300" }, "Sit down");
  await receipt(page, "Stored");
  await follow(page, "Sessions");
  await press(page, "Edit session 1");
  await send(page, { Start: "23:30" }, "Save");
  await receipt(page, "in the future");
  await type(page, "Note", "the question was about the form without this");
  await page.locator(".receipts").waitFor({ state: "hidden" });
  await press(page, "Save");
  await press(page, "I mean 2026-03-06 23:30 (0.67 h)");
  await press(page, "Edit session 1");
  await send(page, { Start: "19:00" }, "Save");
  await page.locator(".receipt").waitFor();
  await follow(page, "Table");
  await send(page, { "Leaving with": "400", "At (23:30)": "11:30" }, "Cash out");
  await press(page, "I mean 2026-03-06 19:00 to 2026-03-06 23:30 (4.5 h)");
  await receipt(page, "4h 30m");

  await follow(page, "Sessions");
  await press(page, "Add a session");
  await type(page, "Net", "5");
  await setClock(page, "2026-03-08T00:01Z");
  await press(page, "Save");
  await receipt(page, "Session 2 on 2026-03-07");
});

visit("a half-entered form survives a reload, until it is stored or given up", async ({ open }) => {
  const page = await open("log/table");
  const afterReload = async (label) => {
    await page.reload();
    return page.getByLabel(label, { exact: true }).inputValue();
  };
  await type(page, "Buy-in", "300");
  assert.equal(await afterReload("Buy-in"), "300");
  await press(page, "Sit down");
  await type(page, "Leaving with", "815");
  await send(page, { Adding: "100" }, "Rebuy");
  await receipt(page, "Stored");
  assert.equal(await afterReload("Adding"), "");
  await press(page, "Cash out");
  await receipt(page, "+415");
  assert.equal(await afterReload("Buy-in"), "");

  await follow(page, "Sessions");
  await press(page, "Edit session 1");
  await type(page, "Venue", "Aria");
  assert.equal(await afterReload("Venue"), "Aria");
  await press(page, "Cancel");
  await press(page, "Edit session 1");
  assert.equal(await afterReload("Venue"), "");

  await follow(page, "Bankroll");
  await page.getByLabel("Kind").selectOption("expense");
  await type(page, "Amount", "12");
  assert.equal(await afterReload("Amount"), "12");
  await press(page, "Add");
  await receipt(page, "Expense");
});
