// Firefox and WebKit, driven by plain WebDriver requests.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { createServer } from "node:net";
import { setTimeout as pause } from "node:timers/promises";
import { BETWEEN_TAPS, program } from "./rig.js";

const PATIENCE_MILLISECONDS = 60_000;
/** A driver can run this only once a page has loaded. */
const NOTE_BREACHES = `addEventListener("securitypolicyviolation", (it) => {
  window.breach = it.violatedDirective + " has blocked " + it.blockedURI;
})`;

function miniBrowser() {
  const folders = readdirSync("/usr/lib").map((it) => `/usr/lib/${it}`);
  const places = folders.flatMap((it) =>
    ["4.1", "4.0"].map((api) => `${it}/webkit2gtk-${api}/MiniBrowser`),
  );
  return process.env.MINI_BROWSER ?? places.find(existsSync);
}

function firefox(prefs) {
  return (port) => ({
    command: [program("geckodriver"), `--port=${port}`, "--websocket-port=0"],
    capabilities: {
      "moz:firefoxOptions": {
        binary: program("firefox-esr", "firefox"),
        args: ["-headless"],
        prefs,
      },
    },
  });
}

/** Each one's driver, and what that is asked for. */
export const BROWSERS = {
  Firefox: firefox({}),
  "Firefox with a single stack": firefox({
    "javascript.options.wasm_js_promise_integration": false,
  }),
  WebKit: (port) => ({
    command: [program("xvfb-run"), "-a", program("WebKitWebDriver"), `--port=${port}`],
    capabilities: { "webkitgtk:browserOptions": { binary: miniBrowser(), args: ["--automation"] } },
  }),
};

async function freePort() {
  const server = createServer();
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  const { port } = server.address();
  await new Promise((closed) => server.close(closed));
  return port;
}

/** Tries until `attempt` no longer fails. */
async function patiently(attempt) {
  for (const end = Date.now() + PATIENCE_MILLISECONDS; ; await pause(100)) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > end) throw error;
    }
  }
}

/** Runs `job` in one of the `BROWSERS`, which has `home` for its home folder. */
export async function drive(browser, home, job) {
  const port = await freePort();
  const { command, capabilities } = browser(port);
  const env = { PATH: process.env.PATH, HOME: home, LANG: "C.UTF-8" };
  const driver = spawn(command[0], command.slice(1), { env, detached: true, stdio: "ignore" });
  const ended = new Promise((done) => driver.on("exit", done));
  let base = `http://127.0.0.1:${port}`;
  async function ask(path, body, method = body ? "POST" : "GET") {
    const response = await fetch(base + path, {
      method,
      headers: { "content-type": "application/json" },
      body: JSON.stringify(body),
    });
    const { value } = await response.json();
    assert(response.ok, `${path} ${JSON.stringify(body)}: ${value?.message}`);
    return value;
  }
  const run = (script) => ask("/execute/sync", { script: `return ${script}`, args: [] });
  const act = (xpath, action, body) =>
    patiently(async () => {
      const [id] = Object.values(await ask("/element", { using: "xpath", value: xpath }));
      await ask(`/element/${id}/${action}`, body);
    });
  const checkPolicy = async () => assert.equal(await run("window.breach ?? null"), null);
  async function visit(url) {
    await checkPolicy();
    await ask("/url", { url });
    await run(NOTE_BREACHES);
  }

  try {
    await patiently(() => ask("/status"));
    base += `/session/${(await ask("/session", { capabilities: { alwaysMatch: capabilities } })).sessionId}`;
    await job({
      visit,
      // The driver's own refresh would go round the service worker.
      reload: async () => {
        const url = await ask("/url");
        for (const to of ["about:blank", url]) await visit(to);
      },
      press: (name) =>
        act(`(//button | //a)[normalize-space() = "${name}"]`, "click", {}).then(() =>
          pause(BETWEEN_TAPS),
        ),
      type: (label, text) =>
        act(`//*[@aria-label = "${label}" or @id = //label[. = "${label}"]/@for]`, "value", {
          text,
        }),
      expect: (script, pattern) =>
        patiently(async () => assert.match(String(await run(script)), pattern)),
    })
      .then(checkPolicy)
      .finally(() => ask("", undefined, "DELETE"));
  } finally {
    process.kill(-driver.pid);
    await ended;
  }
}
