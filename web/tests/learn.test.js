import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { cardsh, choose, downloaded, follow, press, ROOT, see, tap, type, visits } from "./rig.js";

const visit = visits();

const ROUNDS = "fn rounds(n) { [n, n + 1, n + 2] }";

/** Waits until the editor has this text in it. */
function holds(page, text) {
  return page.getByLabel("Your code").filter({ hasText: text }).waitFor();
}

async function check(page, code) {
  await type(page, "Your code", code);
  await press(page, "Check");
}

visit("a step is failed, hinted at, passed, kept and handed in", async ({ open, folder }) => {
  const page = await open("learn");
  await tap(page.getByRole("link", { name: "Start: Card games" }));
  await see(page, "Poker rounds are numbered");
  await check(page, "fn rounds(n) { [n, n + 1] }");
  await see(page, "The third round is missing");
  await check(page, "fn Rounds(n) { [n] }");
  await see(page, "You have defined Rounds.");
  await press(page, "Give me a hint");
  await see(page, "The round after");
  await check(page, "fn rounds(n) { loop {} }");
  await see(page, "1 s");
  await check(page, "fn rounds(n) { rounds(n) }");
  await see(page, "too deep");
  await type(page, "Your code", "fn double(n) { n * 2 }\n[5, 5 + 1, double(5)]");
  await press(page, "Run");
  await see(page, "[5, 6, 10]");
  await check(page, ROUNDS);
  await press(page, "Next step");
  await holds(page, "concat_rounds");
  await press(page, "Lisp");
  await holds(page, "defn");
  await check(page, "(defn concat-rounds [a b] (concat a b))");
  await page.getByRole("button", { name: "Step 2, passed" }).waitFor();
  await page.close();

  const later = await open("learn/card-games");
  await later.getByRole("button", { name: "Step 1, passed" }).waitFor();
  const handedIn = await downloaded(later, "Download to hand in", folder);
  assert.equal(JSON.parse(cardsh(folder, ["--json", "check", "card-games", handedIn])).passed, 2);
});

visit("the file to hand in has what is in the editor", async ({ open, folder }) => {
  const page = await open("learn/card-games");
  await type(page, "Your code", ROUNDS);
  const handedIn = await downloaded(page, "Download to hand in", folder);
  const { passed, total } = JSON.parse(cardsh(folder, ["--json", "check", "card-games", handedIn]));
  assert.equal(passed, 1);
  await see(page, `It passes 1/${total} steps, but not concat-rounds`);
});

visit("the file to hand in has what was typed in other steps", async ({ open, folder }) => {
  const page = await open("learn/card-games");
  await type(page, "Your code", ROUNDS);
  await press(page, "Step 2");
  await holds(page, "concat_rounds");
  await type(page, "Your code", "fn concat_rounds(a, b) { b + a }");
  await press(page, "Step 3");
  await holds(page, "contains_round");

  const handedIn = await downloaded(page, "Download to hand in", folder);
  assert.match(readFileSync(handedIn, "utf8"), /b \+ a/);
  assert.equal(JSON.parse(cardsh(folder, ["--json", "check", "card-games", handedIn])).passed, 1);
  await page.getByRole("button", { name: "Step 1, passed" }).waitFor();
});

visit("the passed answer, the starter and what was typed come back", async ({ open }) => {
  const page = await open("learn/card-games");
  await check(page, ROUNDS);
  await see(page, "rounds is right");
  await check(page, "fn rounds(n) { 77 }");
  await see(page, "is kept");
  await press(page, "My passed answer");
  await holds(page, "n + 2");
  await press(page, "The starter");
  await holds(page, "[]");
  await press(page, "What I had typed");
  await holds(page, "77");
  await page.reload();
  await holds(page, "77");

  await press(page, "Lisp");
  await holds(page, "defn");
  await press(page, "My passed answer");
  await see(page, "You passed this step in Rhai");
  await see(page, ROUNDS);
});

visit("a draft does not hide a later pass", async ({ open }) => {
  const page = await open("learn/card-games");
  await type(page, "Your code", "// half a thought");
  const other = await open("learn/card-games");
  await check(other, ROUNDS);
  await see(other, "rounds is right");

  await page.reload();
  await holds(page, "n + 2");
  await press(page, "What I had typed");
  await holds(page, "half a thought");
});

visit("a finished course is taken again in the other language", async ({ open, folder }) => {
  cardsh(folder, ["learn", "--new", "pots"]);
  const page = await open("learn");
  await choose(page, "course.toml", readFileSync(join(folder, "pots/course.toml")));
  await check(page, "fn split_pot(chips) { chips / 2 }");
  await see(page, "To take it again in Lisp");
  await press(page, "Lisp");
  await see(page, "You are taking the course again");
  await page.getByRole("button", { name: "Step 1", exact: true }).waitFor();
  await check(page, "(defn split-pot [chips] (quot chips 2))");
  await see(page, "You have finished");

  await press(page, "Rhai");
  await holds(page, "chips / 2");
  await follow(page, "Learn");
  await see(page, "Again in Lisp");
});

visit("a trace is stepped through with its line marked", async ({ open }) => {
  const page = await open("learn/card-games");
  await type(page, "Your code", "fn rounds(n) {\n  let next = n + 1;\n  [n, next]\n}");
  await press(page, "Step through");
  await see(page, "Step 1 of");
  await press(page, "Forward");
  assert.equal(await page.locator(".trace [aria-current]").innerText(), "│ 1 + 1 gives 2");
  assert.equal((await page.locator(".traced").innerText()).trim(), "let next = n + 1;");
});

visit("unchecked code is kept, until the course is started again", async ({ open }) => {
  const page = await open("learn/card-games");
  await check(page, ROUNDS);
  await press(page, "Next step");
  await holds(page, "concat_rounds");
  await type(page, "Your code", "// half a thought");
  await page.reload();
  await see(page, "half a thought");
  await follow(page, "Learn");
  await press(page, "Start again");
  await tap(page.getByRole("link", { name: "Start: Card games" }));
  await press(page, "Step 2");
  await holds(page, "concat_rounds");
});

visit("a teacher's course file is opened", async ({ open, folder }) => {
  cardsh(folder, ["learn", "--new", "pots"]);
  const course = readFileSync(join(folder, "pots/course.toml"), "utf8");
  const page = await open("learn");
  await choose(page, "course.toml", "title = 5");
  await page.getByRole("alert").getByText("title").first().waitFor();
  await choose(page, "course.toml", `\ufeff${course.replaceAll("\n", "\r\n")}`);
  const more = page.getByRole("button", { name: /Give me a hint|Show a solution/ });
  do await tap(more);
  while (await more.isVisible());
  await check(page, await page.locator(".hints pre").innerText());
  await page.getByRole("button", { name: "Step 1, passed" }).waitFor();

  await follow(page, "Learn");
  await choose(page, "course.toml", course.replace('"Pots"', '"Chips"'));
  await press(page, "A new version of Pots (1 of 1 passed)");
  await page.getByRole("heading", { name: "Chips" }).waitFor();
  await page.getByRole("button", { name: "Step 1, passed" }).waitFor();
  await follow(page, "Learn");
  await press(page, "Remove");
  await page.getByRole("heading", { name: "Chips" }).waitFor({ state: "detached" });
});

visit("a step in Rhai alone leaves a Lisp learner in the Lisp", async ({ open }) => {
  const step = (id, more) => `[[step]]\nid = "${id}"\nfunction = "${id}"\ntask = "Give 1."
    examples = [[]]\nrhai = { starter = "fn ${id}() { 0 }", solution = "fn ${id}() { 1 }" }\n${more}\n`;
  const lisp = (id) => `lisp = { starter = "(defn ${id} [] 0)", solution = "(defn ${id} [] 1)" }`;
  const page = await open("learn");
  const steps = [step("one", lisp("one")), step("two", ""), step("three", lisp("three"))];
  await choose(page, "course.toml", `title = "Mixed"\n${steps.join("")}`);
  await press(page, "Lisp");
  await holds(page, "defn");
  await press(page, "Step 2");
  await holds(page, "two");
  await check(page, "fn two() { 1 }");
  await press(page, "Next step");
  await holds(page, "defn");
});

visit(
  "each course is taken to its end, backwards and in both languages",
  async ({ open, folder }) => {
    for (const course of readdirSync(join(ROOT, "courses"))) {
      const page = await open(`learn/${course}`);
      await page.getByRole("button", { name: "Step 1" }).waitFor();
      const total = await page.getByRole("button", { name: /^Step \d/ }).count();
      for (let step = total; step > 0; step--) {
        await press(page, `Step ${step}`);
        await page.locator(`[aria-label="Step ${step}"][aria-current]`).waitFor();
        await press(page, step % 2 ? "Lisp" : "Rhai");
        await page
          .getByLabel("Your code")
          .getByText(step % 2 ? "(defn " : /^fn /)
          .first()
          .waitFor();
        const more = page.getByRole("button", { name: /Give me a hint|Show a solution/ });
        do await tap(more);
        while (await more.isVisible());
        await check(page, await page.locator(".hints > pre").innerText());
        await page.getByRole("button", { name: `Step ${step}, passed` }).waitFor();
      }
      await see(page, "You have finished");
      const handedIn = await downloaded(page, "Download to hand in", folder);
      assert.equal(JSON.parse(cardsh(folder, ["--json", "check", course, handedIn])).passed, total);
      await page.close();
    }
  },
);
