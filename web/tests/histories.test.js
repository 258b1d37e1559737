import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { cardsh, choose, enter, PHONE, press, ROOT, receipt, see, visits } from "./rig.js";

const visit = visits();
const FIXTURES = join(ROOT, "tests/fixtures/online_log");
/** It holds the same files. */
const ZIP = join(ROOT, "web/tests/fixtures/histories.zip");

/** Each one's name and bytes. */
function files(...names) {
  return names.flatMap((name) => [name, readFileSync(join(FIXTURES, name))]);
}

function figure(page, name) {
  return page.locator(`dt:text-is("${name}") + dd`).innerText();
}

for (const chosen of [
  files("cash.txt", "knockout.txt", "summary.txt"),
  ["all.zip", readFileSync(ZIP)],
]) {
  visit(
    `an import that begins with ${chosen[0]} is stored, and then counted`,
    PHONE,
    async ({ open, folder }) => {
      const page = await open("log/import");
      const other = await open();
      await choose(page, ...chosen);
      await see(page, "and 1 tournament");
      assert.equal(await enter(other, "sessions().len()"), "0");
      await press(page, "Store it");
      await see(page, "By position");

      cardsh(folder, ["import", FIXTURES]);
      const results = "print(sessions().map(|it| [it.start, it.net]))";
      assert.equal(await enter(other, results), cardsh(folder, ["-e", results]));
      const stats = `hand_stats(${JSON.stringify(join(FIXTURES, "cash.txt"))})`;
      assert.equal(await figure(page, "hands"), cardsh(folder, ["-e", `${stats}.hands`]));
    },
  );
}

visit("histories are asked about before they are stored", async ({ open }) => {
  const page = await open("log/import");
  await choose(page, ...files("knockout.txt"));
  await see(page, "no summary");
  await page.getByRole("button", { name: "Store it all the same" }).waitFor();

  const [name, cash] = files("cash.txt");
  const theirs = String(cash).replaceAll("wren", "lark").replaceAll("Hand #", "Hand #9");
  await choose(page, name, cash, name, theirs);
  await press(page, "lark");
  await press(page, "Store it");
  await receipt(page, "from 2 files");

  await choose(page, "a.csv", "date,net", "b.csv", "date,net");
  await receipt(page, "one at a time");
});

for (const file of [["nights.csv", "date,net\n2026-01-02,5\n"], files("cash.txt")]) {
  visit(`the preview of ${file[0]} follows an import that is taken back`, async ({ open }) => {
    const page = await open("log/import");
    const store = page.getByRole("button", { name: "Store it" });
    await choose(page, ...file);
    await press(page, "Store it");
    await press(page, "Undo");
    await store.waitFor();
    await press(page, "Put back");
    await store.waitFor({ state: "detached" });
    await see(page, /already/i);
    assert.equal(await store.count(), 0);

    const other = await open("log/sessions");
    await other.getByRole("button", { name: "Take back" }).click();
    await store.waitFor();
  });
}
