import assert from "node:assert/strict";
import { begin, enter, NO_CACHE, prefaceWorker, press, result, see, visits } from "./rig.js";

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
  assert.match(await enter(page, add(10)), /^error: nothing was stored.*Quota/);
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
