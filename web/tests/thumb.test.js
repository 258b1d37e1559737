// Taps that come twice, 120 to 250 ms apart, while the screen is redrawn under them.

import assert from "node:assert/strict";
import { setTimeout as pause } from "node:timers/promises";
import {
  BETWEEN_TAPS,
  enter,
  follow,
  PHONE,
  press,
  receipt,
  seat,
  see,
  type,
  visits,
} from "./rig.js";

const visit = visits();

async function doubleTap(page, name, gap) {
  const button = page.getByRole("button", { name, exact: true });
  await button.click({ trial: true });
  await pause(BETWEEN_TAPS);
  const { x, y, width, height } = await button.boundingBox();
  const touchPoints = [{ x: x + width / 2, y: y + height / 2 }];
  const session = await page.context().newCDPSession(page);
  // The times are given, since a busy machine would stretch the gap.
  const began = Date.now();
  for (const delay of [0, gap]) {
    await pause(began + delay - Date.now());
    const timestamp = (began + delay) / 1000;
    await session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints, timestamp });
    await session.send("Input.dispatchTouchEvent", {
      type: "touchEnd",
      touchPoints: [],
      timestamp,
    });
  }
  await pause(BETWEEN_TAPS);
}

for (const gap of [120, 250]) {
  visit(`two taps ${gap} ms apart act once`, PHONE, async ({ open }) => {
    const page = await open();
    await enter(page, "deposit(1); deposit(2); deposit(3);");
    await follow(page, "Log");
    await type(page, "Buy-in", "300");
    await doubleTap(page, "Sit down", gap);
    await receipt(page, "sitting down");
    await doubleTap(page, "Pause", gap);
    await page.getByRole("button", { name: "Resume" }).waitFor();
    await follow(page, "Bankroll");
    await doubleTap(page, "Delete transaction 3", gap);
    await doubleTap(page, "Undo", gap);
    await doubleTap(page, "Put back", gap);
    await receipt(page, "Put back –");
    assert.equal(await page.getByRole("button", { name: "Delete transaction" }).count(), 2);

    await follow(page, "Skat");
    await doubleTap(page, "pass", gap);
    await doubleTap(page, "Next hand", gap);
    await see(page, "Hand 2");
    assert.equal(await page.locator(".pips :is(.won, .lost)").count(), 1);
    await follow(page, "List");
    await seat(page, ["Ann", "Ben", "Cy"]);
    await press(page, "Ann");
    await doubleTap(page, "Null", gap);
    await doubleTap(page, "Enter", gap);
    await receipt(page, "Entered: Game 1, Ann Null");
    assert.equal(await page.getByLabel("The game, as it is called").inputValue(), "");
  });
}
