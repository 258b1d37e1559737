import assert from "node:assert/strict";
import {
  begin,
  enter,
  follow,
  NO_CACHE,
  prefaceWorker,
  press,
  result,
  see,
  type,
  visits,
} from "./rig.js";

const visit = visits();

visit("Stop ends a runaway, and the variables stay", async ({ open }) => {
  const page = await open();
  await enter(page, "let stack = 300");
  const runaways = [
    "loop {}",
    "(loop [] (recur))",
    "(count (range))",
    "loop { try { loop {} } catch {} }",
    'loop { print("deal"); }',
    "sleep(1000)",
  ];
  for (const runaway of runaways) {
    await begin(page, runaway);
    await press(page, "Stop");
    assert.match((await result(page)).slice(-500), /error: interrupted/, runaway);
    assert.equal(await enter(page, "stack"), "300");
  }
});

visit("recursion goes deep, and then is a named error", async ({ open }) => {
  const page = await open();
  await enter(page, "let stack = 300");
  await enter(page, "fn down(n) { if n == 0 { 0 } else { 1 + down(n - 1) } }");
  await enter(page, "fn back(n) { if n == 0 { return 0; } let rest = back(n - 1); rest + 1 }");
  await enter(page, "(defn fall [n] (if (zero? n) 0 (+ 1 (fall (dec n)))))");
  await enter(page, "(defn pile [n] (cond (= n 0) [] :else (let [m (dec n)] (cons n (pile m)))))");
  // The browser compiles busy code again, and then its frames have other sizes.
  for (const warming of ["0", "for i in 0..3000 { down(20); back(20); fall(90); pile(90); }"]) {
    await enter(page, warming);
    assert.equal(await enter(page, "[down(200), back(200)]"), "[200, 200]");
    assert.equal(await enter(page, "(+ (fall 1000) (count (pile 1000)))"), "2000");
    const endless = [
      ":trace down(-1)",
      "down(-1)",
      "(fall -1)",
      "down(150); fall(-1)",
      "fn ping(n) { [n].map(|m| ping(m)) } ping(1)",
      "(defn pong [n] (first (map pong [n]))) (pong 1)",
      "(str (reduce (fn [inner _] [inner]) [] (range 100000)))",
      "(first (reduce (fn [below _] (map inc below)) [1] (range 100000)))",
      "(defn test [n] (if n (if n (if n (do 1 (if n (or nil (test n)))))))) (test 1)",
      "(defn dive [n] (if (pos? n) (dive (dec n)) (hash (nth (iterate vector 1) 99999)))) (dive 900)",
      `${"[".repeat(990)}${"]".repeat(990)}.len() + down(-1)`,
      `${"(inc ".repeat(990)}(fall -1)${")".repeat(990)}`,
    ];
    for (const code of endless) assert.match(await enter(page, code), /too deep/, code);
  }
  assert.equal(await enter(page, "stack"), "300");
});

visit("a script and a module recurse as deeply", async ({ open }) => {
  const page = await open();
  const down = "fn down(n) { if n == 0 { 0 } else { 1 + down(n - 1) } }";
  await enter(page, `write_text("house.rhai", "${down}")`);
  assert.equal(await enter(page, 'import "house" as house; house::down(200)'), "200");
  await follow(page, "Scripts");
  await page.getByLabel("Script", { exact: true }).getByText("rounds").first().waitFor();
  await type(page, "Script", `${down} print("deep " + down(200)); down(-1)`);
  await press(page, "Run");
  await see(page, /deep 200.*too deep/s);
});

visit(
  "a browser with a single stack still names the error",
  NO_CACHE,
  async ({ open, context }) => {
    await prefaceWorker(context, "delete WebAssembly.promising;");
    const page = await open();
    await enter(page, "fn down(n) { if n == 0 { 0 } else { 1 + down(n - 1) } }");
    await enter(page, "(defn fall [n] (if (zero? n) 0 (+ 1 (fall (dec n)))))");
    for (const code of ["down(-1)", "(fall -1)"]) assert.match(await enter(page, code), /too deep/);
    assert.equal(await enter(page, "down(120) + fall(600)"), "720");
  },
);

visit("the memory limit is a named error", async ({ open }) => {
  const page = await open();
  await enter(page, "let stack = 300");
  for (const hog of ['{ let s = "x"; loop { s += s; } }', "(vec (range 5000000000))"]) {
    assert.match(await enter(page, hog), /memory limit of 256 MB.*less at a time/s);
  }
  assert.equal(await enter(page, "stack"), "300");
});

visit("a worker that dies is replaced, and the loss is named", async ({ open }) => {
  const page = await open();
  await enter(page, 'let stack = 300; add_session(#{date: "2026-03-06", net: 50})');
  await page.workers()[0].evaluate(() => void setTimeout(close));
  assert.match(await enter(page, "stack"), /started again.*variables/s);
  assert.equal(await enter(page, "stats().profit"), "50");
});

visit("text that is nested too deeply to colour can still be typed", async ({ open }) => {
  const page = await open();
  for (const bracket of ["(", "[", "#{a:"]) await type(page, "Entry", bracket.repeat(10_000));
  await type(page, "Entry", "[27]");
  await page.locator(".cm-content .number").waitFor();
  await page.keyboard.press("Enter");
  await see(page, "[27]");
  assert.equal(await result(page), "[27]");
});
