import assert from "node:assert/strict";
import { follow, PHONE, press, see, tap, visits } from "./rig.js";

const visit = visits();

async function bar(page) {
  return (await page.locator(".bar nav").innerText()).match(/\w+/g).join(" ");
}

visit("a first visit is one tap from each use", PHONE, async ({ open }) => {
  const page = await open("");
  await page.setViewportSize({ width: 360, height: 640 });
  for (const [way, there] of [
    ["poker log", "Sit down"],
    ["Skat list", "Start the list"],
    ["bidding", "Your bid?"],
    ["Learn to program", "Card Games"],
    ["Open the prompt", "Type Rhai or Lisp"],
  ]) {
    const link = page.getByRole("link", { name: way });
    const { y, height } = await link.boundingBox();
    assert(y + height < 640 - 56, `${way} is below the fold`);
    await tap(link);
    await see(page, there);
    await page.goBack();
  }
});

visit("a later start opens where the last visit ended", async ({ open }) => {
  const page = await open("");
  await follow(page, "Log");
  await follow(page, "Bankroll");
  await see(page, "Currencies");
  await page.close();
  await (await open("shared/name=a.rhai&text=1&end=1")).close();
  assert.match((await open("")).url(), /#log\/bankroll$/);
});

visit(
  "the welcome and the main bar are German in German",
  { locale: "de-AT" },
  async ({ open }) => {
    const page = await open("");
    await see(page, "Willkommen");
    assert.equal(await bar(page), "Konsole Lernen Skat Tagebuch");
    await follow(page, "Tagebuch");
    await see(page, "Sit down");
    assert.equal(await bar(page), "Prompt Learn Skat Log");
    await follow(page, "Skat");
    await see(page, "Was reizt du?");
    assert.equal(await bar(page), "Konsole Lernen Skat Tagebuch");
    await press(page, "English");
    assert.equal(await bar(page), "Prompt Learn Skat Log");
    await see(await open("welcome"), "Keep a poker log");
  },
);
