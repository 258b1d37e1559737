// A plain static host on loopback, with the page under a sub-path, and Chromium to open it.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { delimiter, extname, join } from "node:path";
import { after, before, test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const PHONE = { viewport: { width: 390, height: 780 }, hasTouch: true, isMobile: true };
export const NO_CACHE = { serviceWorkers: "block" };

export const BETWEEN_TAPS = 360;

const PATH = "/some/where/";
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
};
const BROWSERS = ["chromium", "chromium-browser", "google-chrome"];

/** The first of these programs that is on the PATH. */
export function program(...names) {
  const folders = process.env.PATH.split(delimiter);
  const found = names.flatMap((name) => folders.map((it) => join(it, name))).find(existsSync);
  assert(found, `${names[0]} is missing: docs/page.md says what the tests need`);
  return found;
}

export async function host() {
  const server = createServer((request, response) => {
    const name = request.url.replace(PATH, "") || "index.html";
    const file = join(ROOT, "web/dist", name);
    if (name.includes("/") || !existsSync(file)) return response.writeHead(404).end();
    const type = TYPES[extname(name)] ?? "application/octet-stream";
    response.writeHead(200, { "content-type": type }).end(readFileSync(file));
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  const close = () => {
    server.close();
    server.closeAllConnections();
  };
  return { url: `http://127.0.0.1:${server.address().port}${PATH}`, close };
}

export function launch() {
  const args = ["background-networking", "component-update", "sync", "quic"];
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? program(...BROWSERS),
    args: args.map((it) => `--disable-${it}`),
  });
}

/** Runs in each page. What the Content-Security-Policy blocks would otherwise just be missing. */
function failOnBreach() {
  addEventListener("securitypolicyviolation", ({ violatedDirective, blockedURI }) => {
    throw new Error(`the policy's ${violatedDirective} has blocked ${blockedURI}`);
  });
}

/** Gives `visit(name, options?, job)`, a test in a browser profile of its own. */
export function visits() {
  let browser;
  before(async () => {
    browser = await launch();
  });
  after(() => browser.close());

  return (name, ...rest) =>
    test(name, async () => {
      const job = rest.pop();
      const server = await host();
      const context = await browser.newContext({ locale: "en-GB", timezoneId: "UTC", ...rest[0] });
      const faults = [];
      context.setDefaultTimeout(30_000);
      await context.addInitScript(failOnBreach);
      context.on("weberror", (error) => faults.push(error.error().message));
      context.on("request", (request) => {
        const url = request.url();
        if (!url.startsWith(server.url) && !url.startsWith("blob:")) faults.push(url);
      });
      const open = async (address = "prompt") => {
        const page = await context.newPage();
        page.on("dialog", (dialog) => dialog.accept());
        await page.goto(`${server.url}#${address}`);
        await page.locator(".bar nav").waitFor();
        return page;
      };
      try {
        await inFolder((folder) => job({ open, context, server, folder }));
        assert.deepEqual(faults, []);
      } finally {
        await context.close();
        server.close();
      }
    });
}

export async function inFolder(job) {
  const folder = mkdtempSync(join(tmpdir(), "cardsh-page-"));
  try {
    return await job(folder);
  } finally {
    rmSync(folder, { recursive: true, maxRetries: 5 });
  }
}

/** Runs the terminal's cardsh with `folder` as its home, and gives its output. */
export function cardsh(folder, args) {
  const env = { CARDSH_HOME: folder, TZ: "UTC" };
  const run = spawnSync(process.env.CARDSH, args, { cwd: folder, env, encoding: "utf8" });
  assert.ifError(run.error);
  assert.doesNotMatch(run.stderr, /^error:/m);
  return run.stdout.trim();
}

/** Has `code` run first in each worker. It needs `NO_CACHE`. */
export function prefaceWorker(context, code) {
  return context.route("**/worker.js", async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: code + (await response.text()) });
  });
}

const lastTaps = new WeakMap();

/** Slowly enough after the last one not to be the second half of a double tap. */
export async function tap(control) {
  const page = control.page();
  await pause(Math.max(0, (lastTaps.get(page) ?? 0) + BETWEEN_TAPS - Date.now()));
  await control.click();
  lastTaps.set(page, Date.now());
}

export function press(page, name) {
  return tap(page.getByRole("button", { name, exact: true }));
}

export function follow(page, name) {
  return tap(page.getByRole("link", { name, exact: true }));
}

export async function send(page, fields, button) {
  for (const [label, text] of Object.entries(fields)) await type(page, label, text);
  await press(page, button);
}

export function receipt(page, text) {
  return page.locator(".receipts").getByText(text).first().waitFor();
}

export async function seat(page, names, [player, start] = ["Player", "Start the list"]) {
  await send(page, Object.fromEntries(names.map((it, at) => [`${player} ${at + 1}`, it])), start);
  await page.locator(".sheet th").getByText(names[0]).waitFor();
}

export function type(page, label, text) {
  return page.getByLabel(label, { exact: true }).fill(text);
}

export function see(page, text) {
  return page.getByText(text).first().waitFor();
}

export async function begin(page, text) {
  await type(page, "Entry", text);
  await page.keyboard.press("Control+Enter");
}

export async function result(page) {
  await page.locator(".entry:last-child:not([aria-busy])").waitFor();
  return (await page.locator(".entry:last-child > .output").innerText()).trim();
}

/** Runs an entry at the prompt, and gives what it showed. */
export async function enter(page, text) {
  await begin(page, text);
  return result(page);
}

export async function downloaded(page, name, folder) {
  const [download] = await Promise.all([page.waitForEvent("download"), press(page, name)]);
  const path = join(folder, download.suggestedFilename());
  await download.saveAs(path);
  return path;
}

/** Takes a name and a text for each file. */
export function choose(page, ...parts) {
  const mimeType = "application/octet-stream";
  const files = parts.flatMap((name, at) =>
    at % 2 ? [] : [{ name, mimeType, buffer: Buffer.from(parts[at + 1]) }],
  );
  return page.locator("input[type=file]").setInputFiles(files);
}
