// No editor loses text, and the address says what is open.

import assert from "node:assert/strict";
import { choose, enter, follow, press, receipt, see, send, type, visits } from "./rig.js";

const visit = visits();
const editor = (page) => page.getByLabel("Script", { exact: true });

async function pick(page, name) {
  await page.getByLabel("Open").selectOption(name);
  await page.waitForFunction((it) => document.querySelector("input").value === it, name);
}

visit("Ctrl-Z stays within a script, and within a step", async ({ open }) => {
  const page = await open("prompt/scripts/new");
  await send(page, { Name: "a_test.rhai", Script: "// first" }, "Save");
  await receipt(page, "Saved");
  await pick(page, "tour.rhai");
  await pick(page, "a_test.rhai");
  await editor(page).press("Control+z");
  assert.equal(await editor(page).innerText(), "// first");
  await page.goBack();
  await editor(page).getByText("rounds").first().waitFor();

  const code = (await open("learn/card-games")).getByLabel("Your code");
  await code.press("Control+z");
  assert.match(await code.innerText(), /fn rounds/);
});

visit("Save asks before it replaces what another tab saved", async ({ open }) => {
  const page = await open("prompt/scripts/new");
  await send(page, { Script: "// first" }, "Save");
  await receipt(page, "Saved mine.rhai");
  const other = await open("prompt/scripts/mine.rhai");
  await see(other, "// first");
  await type(page, "Script", "// ours");
  await send(other, { Script: "// theirs" }, "Save");
  await receipt(other, "Saved");
  await page.reload();
  await see(page, "// ours");
  await press(page, "Save");
  await receipt(page, "changed elsewhere");
  await press(page, "Replace it");
  await see(other, "// ours");
  await press(page, "Undo");
  await see(other, "// theirs");
  await page.reload();
  await see(page, "// ours");
});

visit("a draft keeps its name, and all screens find all scripts", async ({ open }) => {
  const page = await open("prompt/files");
  await choose(page, "house.rhai", "fn rake() { 5 }", ".hidden", "", "lib.clj", "(defn tip [] 1)");
  await page.getByRole("button", { name: "Delete .hidden" }).waitFor();
  await follow(page, "Scripts");
  await pick(page, "house.rhai");
  await see(page, "rake");
  await page.getByLabel("Open").selectOption("");
  await page.waitForFunction(() => document.querySelector("input").value === "mine.rhai");
  await type(page, "Name", "night.rhai");
  await type(
    page,
    "Script",
    'import "house" as it; import "lib" as lib; print("pay " + (it::rake() + lib::tip()));',
  );
  await page.reload();
  await press(page, "Run");
  await see(page, "pay 6");
  await press(page, "Save");
  await receipt(page, "Saved night.rhai");
  await follow(page, "Entries");
  assert.match(await enter(page, ":load night.rhai"), /pay 6/);
});

visit("Back and a reload show what the address says", async ({ open }) => {
  const page = await open();
  await enter(page, "for line in 0..200 { print(line) }");
  const tab = await page.getByRole("link", { name: "Files" }).boundingBox();
  assert(tab.y >= 0 && tab.y < 100);
  await follow(page, "Learn");
  await page.goBack();
  await type(page, "Entry", ":clear");
  await page.keyboard.press("Enter");
  await page.getByText("199").waitFor({ state: "detached" });
  await type(page, "Entry", "half an entry");
  await page.reload();
  await see(page, "half an entry");
});

visit("a shared script is kept under a name that is free", async ({ open }) => {
  const link = (text) => `shared/${new URLSearchParams({ name: "a.rhai", text, end: "1" })}`;
  const page = await open(link("print(40 + 1)"));
  await press(page, "Run");
  await see(page, "41");
  assert.equal(await page.getByText("It has not run").count(), 0);
  await press(page, "Keep a copy");
  await page.waitForURL(/shared_a\.rhai$/);
  await page.evaluate((it) => (location.hash = it), link("print(22)"));
  await see(page, "It has not run");
  assert.equal(await page.getByText("41").count(), 0);
  await press(page, "Keep a copy");
  await see(page, "another name");
  await send(page, { "Name of the copy": "b.rhai" }, "Keep a copy");
  await receipt(page, "Saved b.rhai");
  await pick(page, "shared_a.rhai");
  await page.reload();
  await editor(page).getByText("40").waitFor();
});

visit("Save asks before it ends the draft of a script that comes with cardsh", async ({ open }) => {
  const page = await open("prompt/scripts/tour.rhai");
  await editor(page).getByText("rounds").first().waitFor();
  await type(page, "Script", "// my tour");
  await page.getByLabel("Open").selectOption("");
  await page.waitForFunction(() => document.querySelector("input").value === "mine.rhai");
  await send(page, { Name: "tour.rhai", Script: "// another" }, "Save");
  await receipt(page, "unsaved changes to tour.rhai");
  await see(await open("prompt/scripts/tour.rhai"), "// my tour");
  await press(page, "Drop those changes");
  await receipt(page, "Saved tour.rhai");
});
