// Prints the page's figures in docs/performance.md. Run web/build first.

import { enter, host, launch, see } from "./tests/rig.js";

const TURNS = 5;
const DEFINITIONS = [
  "fn fib(n) { if n < 2 { n } else { fib(n - 1) + fib(n - 2) } }",
  "(defn lisp-fib [n] (if (< n 2) n (+ (lisp-fib (- n 1)) (lisp-fib (- n 2)))))",
  "fn down(n) { if n == 0 { 0 } else { 1 + down(n - 1) } }",
  "(defn fall [n] (if (zero? n) 0 (+ 1 (fall (dec n)))))",
];
const TIMED = ["fib(27)", "(lisp-fib 30)", 'skat_advice("JH JD AC 10C KC 9C AH 10H 7S 8D")'];

async function median(work) {
  const times = [];
  for (let turn = 0; turn < TURNS; turn++) {
    const began = performance.now();
    await work();
    times.push(performance.now() - began);
  }
  return `${(times.sort((a, b) => a - b)[TURNS >> 1] / 1000).toFixed(2)} s`;
}

async function depth(page, name) {
  let [low, high] = [0, 1 << 17];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if ((await enter(page, `${name}(${middle})`)) === String(middle)) low = middle;
    else high = middle;
  }
  return `${low} calls`;
}

const [server, browser] = [await host(), await launch()];
async function firstVisit() {
  const page = await browser.newPage();
  await page.goto(`${server.url}#prompt`);
  await see(page, "Type Rhai or Lisp");
  return page;
}

console.log("ready:", await median(async () => (await firstVisit()).close()));
const page = await firstVisit();
for (const definition of DEFINITIONS) await enter(page, definition);
for (const code of TIMED) console.log(`${code}:`, await median(() => enter(page, code)));
for (const name of ["down", "fall"]) console.log(`${name}:`, await depth(page, name));
await browser.close();
server.close();
