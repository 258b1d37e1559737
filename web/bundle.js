// Puts the page together in dist/, once the engine is built.

import { createHash } from "node:crypto";
import { cpSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

// wasm-bindgen lists a module again for each function that it imports from it.
const logOverride = { "duplicate-object-key": "silent" };
// For iOS 16, which reads no nested CSS.
const target = ["es2022", "safari16"];
const options = { bundle: true, minify: true, outdir: "dist", target, logOverride };
const read = (file) => readFileSync(`dist/${file}`);

rmSync("dist", { recursive: true, force: true });
cpSync("static", "dist", { recursive: true });
cpSync("generated/engine_bg.wasm", "dist/engine.wasm");
await build({
  ...options,
  entryPoints: { main: "src/main.ts", worker: "src/worker/main.ts", style: "style/main.css" },
});

const files = readdirSync("dist").sort();
const hash = files.reduce((it, file) => it.update(read(file)), createHash("sha256"));
const define = {
  BUILD: JSON.stringify(hash.digest("hex").slice(0, 16)),
  FILES: JSON.stringify(files.map((file) => (file === "index.html" ? "./" : file))),
};
await build({ ...options, entryPoints: ["src/worker/offline.ts"], define });

const size = readdirSync("dist").reduce((sum, file) => sum + gzipSync(read(file)).length, 0);
console.log(`Wrote web/dist: ${(size / 1e6).toFixed(2)} MB with gzip.`);
