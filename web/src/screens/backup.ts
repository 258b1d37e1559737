// Taking the log out of the browser, and merging another one in.

import { aside, button, filePicker, h, panel, row } from "../dom.ts";
import { engine } from "../engine.ts";
import { Output } from "../output.ts";
import { prose } from "../render.ts";
import type { Screen } from "../screen.ts";

const SHEETS = [
  ["sessions", "Sessions"],
  ["transactions", "Transactions"],
  ["skat", "Skat lists"],
] as const;

export function backup(): Screen {
  const output = new Output();

  function offer(ask: () => Promise<string>): () => Promise<void> {
    return () => output.attempt(async () => output.add(aside(`Downloaded ${await ask()}.`)));
  }

  function merge(upload: File): Promise<void> {
    return output.attempt(async () => {
      const extras = { upload, sink: output };
      const merged = await engine.ask("log.merge", { name: upload.name }, extras);
      output.add(h("div", { class: "receipt" }, prose(merged)));
    });
  }

  const whole = offer(() => engine.ask("log.backup", {}));
  const sheets = SHEETS.map(([what, label]) =>
    button(
      label,
      offer(() => engine.ask("log.export", { what })),
    ),
  );
  const element = h(
    "div",
    { class: "narrow" },
    panel(
      h("h2", {}, "Backup"),
      aside("Your log is in this browser alone, and clearing the site's data deletes it."),
      button("Download a backup", whole, { class: "primary" }),
      aside("A backup can be merged into any other log, here or with cardsh merge FILE."),
      filePicker("Merge in a backup", merge),
    ),
    output.element,
    panel(h("h2", {}, "Export as CSV"), row(...sheets)),
  );
  return { element, show: async () => {} };
}
