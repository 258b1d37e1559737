import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { choose, downloaded, enter, follow, press, result, see, tap, type, visits } from "./rig.js";

const visit = visits();
const entry = (page) => page.getByLabel("Entry", { exact: true });

visit("the languages mix, and commands work", async ({ open }) => {
  const page = await open();
  await enter(page, "(defn twice [n] (* 2 n))");
  await enter(page, "let hand = [2, 3]");
  assert.equal(await enter(page, "hand.map(|card| twice(card))"), "[4, 6]");
  assert.match(await enter(page, ":vars"), /hand/);
  assert.match(await enter(page, ":trace (twice 4)"), /twice gives 8/);
  assert.match(await enter(page, "roudns(1)"), /^error: .*rounds/s);
  await enter(page, ":lisp");
  assert.equal(await enter(page, "hand"), "(2 3)");
});

visit("typing is coloured, completed, hinted and indented", async ({ open }) => {
  const page = await open();
  await page.keyboard.type("card_av");
  await page.keyboard.press("Tab");
  await entry(page).getByText("card_average").waitFor();
  await page.keyboard.type("(");
  await page.locator(".hint").getByText("hand").waitFor();
  await page.keyboard.type("[\n5, 6\n])");
  assert.match(await entry(page).innerText(), /\n +5, 6\n/);
  assert.deepEqual(await entry(page).locator(".number").allInnerTexts(), ["5", "6"]);
  await page.keyboard.press("Enter");
  assert.equal(await result(page), "5.5");
});

visit("the history outlasts the tab", async ({ open }) => {
  const first = await open();
  await enter(first, "rounds(27)");
  await first.close();
  const page = await open();
  await see(page, "Type Rhai or Lisp");
  await enter(page, "1");
  await page.keyboard.press("ArrowUp");
  await page.keyboard.press("ArrowUp");
  assert.equal(await entry(page).innerText(), "rounds(27)");
});

visit("records are a table, and a chart is a drawing", async ({ open }) => {
  const page = await open();
  assert.match(await enter(page, '[#{venue: "Aria", net: 5}]'), /venue +net.*Aria +5/s);
  await enter(page, 'chart([3, 8, 4], #{title: "Nights"})');
  await page.locator(".entry svg text").getByText("Nights").waitFor();
});

visit("online hands are read from a folder", async ({ open }) => {
  const page = await open();
  const hand = readFileSync(new URL("../../benches/hand.txt", import.meta.url), "utf8");
  await enter(page, `write_text("a.txt", ${JSON.stringify(hand.replace("NUMBER", "7"))})`);
  assert.equal(await enter(page, '(map :round (read-hands "."))'), "(7)");
  assert.match(await enter(page, 'hand_stats(".", "stakes")'), /stakes +hands +net/);
});

visit("a bundled script is run, changed and kept", async ({ open }) => {
  const page = await open("prompt/scripts");
  await page.getByLabel("Script", { exact: true }).getByText("rounds").first().waitFor();
  await press(page, "Run");
  await see(page, "Finished.");
  await type(page, "Name", "mine.clj");
  await type(page, "Script", "(println (args) (read-line))");
  await press(page, "Save");
  await see(page, "Saved mine.clj.");
  await page.reload();
  await page.getByLabel("Script", { exact: true }).getByText("println").waitFor();
  await tap(page.getByText("Arguments and input"));
  await type(page, "Arguments", 'a "b c"');
  await type(page, "Lines to read", "first");
  await press(page, "Run");
  await see(page, "(a b c) first");
});

/** In a picture of the element. */
async function redPixels(locator) {
  const png = [...(await locator.screenshot())];
  return locator.page().evaluate(async (bytes) => {
    const picture = await createImageBitmap(new Blob([new Uint8Array(bytes)]));
    const canvas = new OffscreenCanvas(picture.width, picture.height).getContext("2d");
    canvas.drawImage(picture, 0, 0);
    const { data } = canvas.getImageData(0, 0, picture.width, picture.height);
    const isRed = (red, at) =>
      at % 4 === 0 && red - data[at + 1] > 70 && Math.abs(data[at + 1] - data[at + 2]) < 20;
    return data.filter(isRed).length;
  }, png);
}

visit("a slip in a script is underlined until it is mended", async ({ open }) => {
  const page = await open("prompt/scripts");
  await page.getByLabel("Script", { exact: true }).getByText("rounds").first().waitFor();
  await type(page, "Script", 'print("Größe ♣"); for s in sessions() { print(s.nett); }');
  const underlined = page.locator(".cm-lintRange-error");
  await underlined.getByText("nett", { exact: true }).waitFor();
  assert((await redPixels(page.locator(".cm-content"))) > 10, "no underline is painted");
  await underlined.hover();
  await see(page, "did you mean `net`?");
  await type(page, "Script", "for s in sessions() { print(s.net); }");
  await underlined.waitFor({ state: "detached" });
  assert.equal(await redPixels(page.locator(".cm-content")), 0);
});

visit("a shared script waits to be asked, and gets a throwaway log", async ({ open }) => {
  const page = await open();
  await enter(page, 'add_session(#{date: "2026-03-06", net: 50}); write_text("mine.txt", "x")');
  await follow(page, "Scripts");
  await page.getByLabel("Script", { exact: true }).getByText("rounds").first().waitFor();
  const script = `add_session(#{date: "2026-03-07", net: 1}); print("Größe " + sessions().len());
    try { read_text("mine.txt") } catch { print("no" + " file") }`;
  await type(page, "Script", script);
  await press(page, "Share as a link");
  const link = await page.getByLabel("Copy this link").inputValue();

  const reader = await open(new URL(link).hash.slice(1));
  await see(reader, "It has not run.");
  assert.equal(await reader.getByText("Größe 1").count(), 0);
  await press(reader, "Run");
  await see(reader, /Größe 1\s+no file/);
  await type(reader, "Shared script", 'deposit(5); throw "no " + "luck"');
  await press(reader, "Run");
  await see(reader, "no luck");
  assert.doesNotMatch(await reader.getByRole("alert").last().innerText(), /log|taken back/);
  await follow(reader, "Prompt");
  assert.equal(await enter(reader, "sessions().map(|it| it.net)"), "[50]");

  await see(await open(new URL(link).hash.slice(1, -12)), "this link is incomplete");
});

visit("files go in and out", async ({ open, folder }) => {
  const page = await open("prompt/files");
  await choose(page, "in.csv", "\ufeffDay;Net\r\nMon;5\r\n");
  await see(page, "in.csv");
  await follow(page, "Entries");
  await enter(page, 'write_json("out.json", read_csv("in.csv"))');
  await follow(page, "Files");
  const file = await downloaded(page, "Download out.json", folder);
  assert.deepEqual(JSON.parse(readFileSync(file, "utf8")), [{ Day: "Mon", Net: "5" }]);
  await press(page, "Delete in.csv");
  await page.locator(".rows").getByText("in.csv").waitFor({ state: "detached" });
});
