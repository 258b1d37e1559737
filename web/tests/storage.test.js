import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import {
  begin,
  cardsh,
  choose,
  downloaded,
  enter,
  follow,
  NO_CACHE,
  prefaceWorker,
  press,
  ROOT,
  receipt,
  result,
  see,
  send,
  type,
  visits,
} from "./rig.js";

const visit = visits();
const add = (net) => `add_session(#{date: "2026-03-06", net: ${net}}).net`;

visit("what was confirmed is there after the tab is closed", async ({ open }) => {
  const page = await open();
  assert.equal(await enter(page, add(50)), "50");
  await page.close();
  assert.equal(await enter(await open(), "stats().profit"), "50");
});

visit("two tabs write in turn, and each sees the other's sessions", async ({ open }) => {
  const tabs = [await open(), await open()];
  for (let round = 0; round < 5; round++) {
    const nets = await Promise.all(tabs.map((page, index) => enter(page, add(10 ** index))));
    assert.deepEqual(nets, ["1", "10"]);
  }
  for (const page of tabs) assert.equal(await enter(page, "stats().profit"), "55");
});

visit("a write that another tab has overtaken is refused, unconfirmed", async ({ open }) => {
  const [slow, quick] = [await open(), await open()];
  await enter(slow, add(1));
  await begin(slow, `print("begun"); print("net " + ${add(10)}); loop {}`);
  await slow.locator(".output pre").getByText("begun", { exact: true }).waitFor();
  assert.equal(await enter(quick, add(100)), "100");
  await press(slow, "Stop");
  const said = await result(slow);
  assert.match(said, /nothing was stored: another tab/);
  assert.doesNotMatch(said, /net 10/);
  for (const page of [slow, quick]) assert.equal(await enter(page, "stats().profit"), "101");
});

visit("a full disk refuses the write, and the log stays whole", async ({ open }) => {
  const page = await open();
  await enter(page, add(1));
  await page.workers()[0].evaluate(() => {
    const { put } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.put = function (value, key) {
      if (key.endsWith("log.db")) throw new DOMException("", "QuotaExceededError");
      return put.call(this, value, key);
    };
  });
  assert.match(await enter(page, add(10)), /^error: nothing was stored.*is full/);
  assert.equal(await enter(page, "stats().profit"), "1");
});

visit("refused storage is said at once", NO_CACHE, async ({ open, context }) => {
  await prefaceWorker(
    context,
    'indexedDB.open = () => { throw new DOMException("", "SecurityError"); };',
  );
  const page = await open();
  await see(page, "Nothing is being kept");
  await enter(page, add(5));
  assert.equal(await enter(page, "stats().profit"), "5");
});

visit("the page opens without its host", async ({ open, server }) => {
  const page = await open();
  await enter(page, add(50));
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  await page.close();
  server.close();
  assert.equal(await enter(await open(), "stats().profit"), "50");
});

visit("a dropped connection is made again, or else a reload keeps the form", async ({ open }) => {
  const page = await open("log/table");
  const drop = (times) =>
    page.workers()[0].evaluate((times) => {
      const { transaction } = IDBDatabase.prototype;
      IDBDatabase.prototype.transaction = function (...given) {
        if (times-- > 0) throw new DOMException("Connection to server lost", "UnknownError");
        return transaction.apply(this, given);
      };
    }, times);
  await type(page, "Buy-in", "300");
  await drop(1);
  await press(page, "Sit down");
  await type(page, "Leaving with", "815");
  await drop(1e9);
  await press(page, "Cash out");
  await Promise.all([page.waitForEvent("load"), press(page, "Reload")]);
  await page.waitForFunction(() => document.querySelectorAll("input")[2]?.value === "815");
  await press(page, "Cash out");
  await receipt(page, "+515");
});

visit("a backup brings all of it back to a cleared browser", async ({ open, context, folder }) => {
  const page = await open();
  await enter(page, `${add(50)}; write_text("notes.txt", "tight")`);
  await follow(page, "Scripts");
  await see(page, "rounds");
  await send(page, { Name: "mine.rhai", Script: "fn mine() { 7 }" }, "Save");
  await receipt(page, "Saved");
  await type(page, "Script", "// unsaved");
  cardsh(folder, ["learn", "--new", "pots"]);
  await follow(page, "Learn");
  await choose(page, "course.toml", readFileSync(join(folder, "pots/course.toml")));
  await send(page, { "Your code": "fn split_pot(pot) { pot / 2 }" }, "Check");
  await page.getByRole("button", { name: "Step 1, passed" }).waitFor();
  await follow(page, "Log");
  await follow(page, "Backup");
  await see(page, "No backup");
  const backup = readFileSync(await downloaded(page, "Download a backup", folder));
  await see(page, "The last backup was downloaded on");

  const session = await context.newCDPSession(page);
  await session.send("Storage.clearDataForOrigin", {
    origin: new URL(page.url()).origin,
    storageTypes: "all",
  });
  await page.close();
  const later = await open("log/backup");
  await see(later, "No backup");
  await choose(later, "all.db", backup);
  await receipt(later, /added 1 session.*notes\.txt/s);
  await follow(later, "Prompt");
  assert.equal(
    await enter(later, 'import "mine" as it; [stats().profit, it::mine(), read_text("notes.txt")]'),
    '[50, 7, "tight"]',
  );
  await follow(later, "Learn");
  await later.getByRole("link", { name: "Go on: Pots" }).waitFor();
  const editing = await open("prompt/scripts/mine.rhai");
  await see(editing, "// unsaved");
  await send(editing, { Script: "// newer" }, "Save");
  await receipt(editing, "Saved");
  await later.close();
  await follow(editing, "Log");
  await follow(editing, "Backup");
  await choose(editing, "all.db", backup);
  await receipt(editing, "backup_mine.rhai");
  await see(await open("prompt/scripts/mine.rhai"), "// newer");
});

/** As the last release wrote them. */
function storeFiles(files) {
  localStorage.setItem("cardsh open script", "old.rhai");
  localStorage.setItem("cardsh script old.rhai", "print(2)");
  return new Promise((done) => {
    indexedDB.open("cardsh", 1).onsuccess = ({ target }) => {
      const transaction = target.result.transaction(["files", "versions"], "readwrite");
      for (const [path, bytes] of files) {
        transaction.objectStore("files").put(new Uint8Array(bytes), path);
        transaction.objectStore("versions").put("1-2-3-4", path);
      }
      transaction.oncomplete = () => done();
    };
  });
}

visit("what the last release stored opens, and is backed up", async ({ open, folder }) => {
  const log = join(ROOT, "tests/fixtures/log_v2.db");
  const code = [{ step: "rounds", language: "rhai", text: "fn rounds(n) { [n, n + 1, n + 2] }" }];
  const files = {
    "/log.db": readFileSync(log),
    "/scripts/old.rhai": "print(1)",
    "/progress/card-games.json": JSON.stringify({
      format: 1,
      language: "rhai",
      passed: ["rounds"],
      code,
    }),
  };
  const first = await open("log/backup");
  await first.evaluate(
    storeFiles,
    Object.entries(files).map(([path, it]) => [path, [...Buffer.from(it)]]),
  );
  await first.close();

  const page = await open("prompt/scripts");
  await page.getByLabel("Script", { exact: true }).getByText("2").waitFor();
  await press(page, "Save");
  await receipt(page, "Saved old.rhai");
  await follow(page, "Entries");
  cardsh(folder, ["merge", log]);
  const all = "print([sessions().map(|it| it.net), skat_lists().len()])";
  assert.equal(await enter(page, all), cardsh(folder, ["-e", all]));
  await follow(page, "Log");
  await follow(page, "Backup");
  await downloaded(page, "Download a backup", folder);
  await follow(page, "Learn");
  await page.getByRole("link", { name: "Go on: Card games" }).waitFor();
});

/** A log of two sessions, of which the second is damaged, and the bytes that it had before. */
function damagedLog(folder) {
  cardsh(folder, ["-e", add(5), "-e", 'add_session(#{date: "2026-01-09", net: 7, venue: "Aria"})']);
  const sound = readFileSync(join(folder, "log.db"));
  const damaged = Buffer.from(sound);
  damaged[damaged.indexOf('"Aria"') + 1] ^= 2;
  return { sound, damaged: [...damaged] };
}

visit("a damaged log is repaired where it is reported", async ({ open, folder }) => {
  const page = await open();
  await page.evaluate(storeFiles, [["/log.db", damagedLog(folder).damaged]]);
  assert.match(await enter(page, "stats()"), /the log log\.db: it is damaged.*Repair the log/s);
  await follow(page, "Log");
  await follow(page, "Sessions");
  await page.getByRole("button", { name: "Repair the log" }).first().click();
  await receipt(page, "session 2 on 2026-01-09");
  await follow(page, "Prompt");
  assert.equal(await enter(page, "stats().profit"), "5");
});

visit("a backup brings back what a damaged log has lost", async ({ open, folder }) => {
  const page = await open();
  const { sound, damaged } = damagedLog(folder);
  await page.evaluate(storeFiles, [["/log.db", damaged]]);
  await follow(page, "Log");
  await follow(page, "Backup");
  await choose(page, "good.db", sound);
  await receipt(page, "added 1 session");
  await follow(page, "Prompt");
  assert.equal(await enter(page, "stats().profit"), "12");
});
