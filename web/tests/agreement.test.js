// The two front ends give the same results, although the page's machine words have 32 bits.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { cardsh, enter, inFolder, ROOT, visits } from "./rig.js";

const visit = visits();
const read = (file) => readFileSync(join(ROOT, file), "utf8");

/** What an entry prints, without the `nil` that the prompt shows after it. */
async function printed(page, code) {
  return (await enter(page, code)).replace(/\s+nil$/, "");
}

async function deleteStorage() {
  await new Promise((done) => (indexedDB.deleteDatabase("cardsh").onsuccess = done));
}

visit("each example of the reference gives what it gives in the terminal", async ({ open }) => {
  const reference = read("docs/reference.md");
  const examples = [...reference.matchAll(/```text\n> (.*)\n> (.*)\n([^`]*)```/g)];
  assert.equal(examples.length, reference.split("\n### `").length - 1);
  const page = await open();
  for (const [, lisp, rhai, gives] of examples) {
    for (const code of [`(prn (do ${lisp}))`, `print([{ ${rhai} }])`]) {
      await page.evaluate(deleteStorage);
      await enter(page, ":reset");
      const shown = await printed(page, code);
      // One that states no result depends on chance or the time, or draws.
      if (gives === "") assert.doesNotMatch(shown, /error:/, code);
      else assert.equal(shown, await inFolder((folder) => cardsh(folder, ["-e", code])), code);
    }
  }
});

visit("the Lisp gives Clojure's values", async ({ open }) => {
  const cases = read("tests/cases/clojure.jsonl").trim().split("\n").map(JSON.parse);
  const page = await open();
  const wrong = [];
  for (const { expr, want, error } of cases) {
    // The prompt cuts a value short or draws it as a table, so it is printed again in full.
    const code = `:reset\n(do ${expr}\n)`;
    const isWhole = error || want === "nil";
    const shown = await (isWhole ? enter(page, code) : printed(page, `${code}\n(prn *1)`));
    const isRight = error ? /^error: (?!the engine)/m.test(shown) : shown.endsWith(`\n${want}`);
    if (!isRight) wrong.push({ expr, want, shown });
  }
  assert.deepEqual(wrong, []);
});

visit("seeds, advice and counts beyond 32 bits are the terminal's", async ({ open, folder }) => {
  const page = await open();
  const entries = [
    "print(deal(7))",
    'print(skat_advice("JH JD AC 10C KC 9C AH 10H 7S 8D"))',
    'print(skat_solve(deal(3) + #{declarer: 1, game: "grand"}))',
    'print(equity("22+,A2s+", "random").map(|it| it.equity))',
    'print(equity(["AKs", "QQ+", "random"]).map(|it| [it.equity, it.error]))',
    "print(bid_odds([]).map(|it| it.hands))",
    "(prn (take 4294967297 [1 2 3]) (drop 4294967297 [1 2]) (nth [1 2] 4294967296 :none))",
    '(prn (get [1 2] 4294967296) (get "ab" 4294967297) (contains? [1] 4294967296))',
    "(prn (count (range 5000)) (partition-all 4294967297 [1 2]) (take-last 4294967297 [1 2]))",
    '(prn (set (range 20)) (hash "cardsh") (zipmap (range 12) (range)))',
  ];
  for (const code of entries) assert.equal(await printed(page, code), cardsh(folder, ["-e", code]));
});
