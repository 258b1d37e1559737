import assert from "node:assert/strict";
import {
  cardsh,
  enter,
  follow,
  PHONE,
  press,
  receipt,
  see,
  send,
  tap,
  type,
  visits,
} from "./rig.js";

const visit = visits();

async function tapCards(page, codes) {
  for (const code of codes.split(" ")) await tap(page.locator(`.suits [value="${code}"]`));
}

async function piles(page) {
  await page.locator(".piles").waitFor();
  return page.locator(".piles .faces").allTextContents();
}

/** As the terminal works it out. */
function percent(folder, players) {
  const share = Number(cardsh(folder, ["-e", `equity(${players})[0].equity`]));
  return `${(100 * share).toFixed(1)}%`;
}

visit(
  "a hand is tapped at the table, outlasts a reload, and is corrected",
  PHONE,
  async ({ open, folder }) => {
    const page = await open("log/table");
    await page.setViewportSize({ width: 360, height: 640 });
    await send(page, { "Buy-in": "300" }, "Sit down");
    await press(page, "Note a hand");
    await tapCards(page, "AS KD QH 7C 2D 3S");
    await press(page, "Against");
    await tapCards(page, "QD");
    await type(page, "Lost", "120");
    await press(page, "Save");
    await receipt(page, "as many for each other player");

    await page.reload();
    assert.deepEqual(await piles(page), ["A♠K♦", "Q♥7♣2♦3♠", "Q♦"]);
    await tapCards(page, "JC");
    const save = await page.getByRole("button", { name: "Save" }).boundingBox();
    assert(save.y + save.height <= 640 - 56, "Save is below the fold");
    await press(page, "Save");
    const rows = page.locator(".rows");
    await rows.getByText(`flop ${percent(folder, '"AS KD", "QD JC", "QH 7C 2D"')}`).waitFor();
    await rows.getByText("-120").waitFor();
    await press(page, "Note a hand");
    assert.deepEqual(await piles(page), ["", "", ""]);
    await press(page, "Cancel");
    await follow(page, "Table");
    await send(page, { "Leaving with": "180" }, "Cash out");
    await receipt(page, "1 hand");

    await follow(page, "Sessions");
    await press(page, "Edit session 1");
    await press(page, "Hands");
    await press(page, "Edit hand 1");
    await tapCards(page, "7C");
    await press(page, "Replace");
    await receipt(page, "a card is missing");
    await tapCards(page, "KH");
    await send(page, { Lost: "", Won: "80" }, "Replace");
    await rows.getByText(`flop ${percent(folder, '"AS KD", "QD JC", "QH KH 2D"')}`).waitFor();
    const stored = await enter(await open(), 'hands().map(|it| it.board[1] + " " + it.net)');
    assert.equal(stored, '["KH 80"]');

    await press(page, "Edit hand 1");
    await press(page, "Delete");
    await see(page, "None has been noted");
    await press(page, "Undo");
    await rows.getByText("+80").waitFor();
  },
);

visit("an equity needs no session, and stores nothing", PHONE, async ({ open, folder }) => {
  const page = await open("log/equity");
  await tapCards(page, "AS KS");
  await see(page, "needs an opponent");
  await type(page, "Against a range", "76s+");
  await page.getByRole("alert").getByText("76s+").waitFor();
  await type(page, "Against a range", "QQ+, AK");
  await page.reload();
  await see(page, `preflop ${percent(folder, '"AS KS", "QQ+, AK"')}`);

  await press(page, "Clear");
  await tapCards(page, "AS AH");
  await press(page, "Yours");
  await tapCards(page, "KS KH 2C 3C 9D");
  await press(page, "Against");
  await tapCards(page, "4C 5C 6D 7D");
  await see(page, `flop ${percent(folder, '"AS AH KS KH", "4C 5C 6D 7D", "2C 3C 9D"')}`);
  assert.equal(await enter(await open(), "changes().len()"), "0");
});

visit("a table that drops columns keeps the result", PHONE, async ({ open }) => {
  const page = await open();
  const session =
    '#{date: "2026-03-06", venue: "The Golden Nugget", stakes: "1/3", hours: 4, net: 515}';
  const shown = await enter(page, `add_session(${session}); sessions()`);
  assert.match(shown, /\+515.*not shown/s);
});
