// Taking all that is here out of the browser, and merging it in again.

import { aside, button, filePicker, h, onlyOne, panel, row } from "../dom.ts";
import { engine, MOST_UPLOAD_MEGABYTES } from "../engine.ts";
import type { Exportable } from "../protocol.ts";
import { announce, write } from "../receipts.ts";
import { drafts, recall, remember, scriptDraftKeys } from "../remembered.ts";
import { repairButton } from "../repair.ts";
import type { Screen } from "../screen.ts";

const LAST = "last backup";
const SHEETS: [Exportable, string][] = [
  ["sessions", "Sessions"],
  ["transactions", "Transactions"],
  ["skat", "Skat lists"],
];

/** Of a backup's drafts, those that take no other's place, and hide nothing that was saved since. */
async function newDrafts(
  packed: Record<string, string>,
): Promise<Record<string, string | undefined>[]> {
  const found = [];
  for (const [key, text] of Object.entries(packed)) {
    if (!text || recall(key) !== undefined) continue;
    if (key.startsWith("draft ")) found.push({ [key]: text });
    if (!key.startsWith("script ")) continue;
    const name = key.slice("script ".length);
    const keys = scriptDraftKeys(name);
    const stored = await engine.ask("folder.open", { name }).catch(() => undefined);
    const base = packed[keys[2]];
    if (stored === undefined || base === undefined || base === stored) {
      found.push(Object.fromEntries(keys.map((it) => [it, packed[it]])));
    }
  }
  return found;
}

export function backup(): Screen {
  const last = h("p");

  async function show(): Promise<void> {
    const time = recall(LAST);
    const when =
      time && new Date(time).toLocaleString("en-GB", { dateStyle: "long", timeStyle: "short" });
    last.textContent = when
      ? `The last backup was downloaded on ${when}.`
      : "No backup of all this has been downloaded here yet.";
  }

  function downloadAll(): Promise<void> {
    return announce(async (sink) => {
      const onDownload = (bytes: number): void => {
        if (bytes <= MOST_UPLOAD_MEGABYTES * 2 ** 20) return;
        sink.complain(
          `this backup is over the ${MOST_UPLOAD_MEGABYTES} MB that the page takes back: download your largest files under Files, delete them, and back up again`,
        );
      };
      const name = await engine.ask(
        "log.backup",
        { drafts: JSON.stringify(drafts()) },
        { sink, onDownload },
      );
      remember(LAST, new Date().toISOString());
      sink.add(aside(`Downloaded ${name}.`));
      await show();
    });
  }

  function merge(files: File[]): Promise<void> {
    let added: Record<string, string | undefined>[] = [];
    const turned = (isUndone: boolean): void => {
      for (const [key, text] of added.flatMap(Object.entries))
        remember(key, isUndone ? undefined : text, "browser");
    };
    return write(
      async ({ sink }) => {
        const upload = onlyOne(files);
        const taken = await engine.ask("log.merge", { name: upload.name }, { upload, sink });
        added = await newDrafts(JSON.parse(taken.drafts ?? "{}"));
        if (added.length > 0)
          taken.receipt.said.push(["", `\nUnsaved drafts, now in their editors: ${added.length}.`]);
        return taken.receipt;
      },
      { stored: () => turned(false), turned },
    );
  }

  function exportAs(what: Exportable): Promise<void> {
    return announce(async (sink) =>
      sink.add(aside(`Downloaded ${await engine.ask("log.export", { what }, { sink })}.`)),
    );
  }

  const element = h(
    "div",
    { class: "narrow" },
    panel(
      h("h2", {}, "Backup"),
      aside(
        "Your log, scripts, files, courses and progress are in this browser alone, and clearing the site's data deletes them. A backup holds them all.",
      ),
      last,
      button("Download a backup", downloadAll, { class: "primary" }),
      filePicker("Merge in a backup", merge),
      aside(
        "An app on the home screen may not see what the browser has stored. To move there: back up, then merge.",
      ),
    ),
    panel(
      h("h2", {}, "Damage"),
      aside("A repair keeps all that is sound in a damaged log. It leaves a sound one as it is."),
      repairButton(),
    ),
    panel(
      h("h2", {}, "Export as CSV"),
      row(...SHEETS.map(([what, label]) => button(label, () => exportAs(what)))),
    ),
  );
  return { element, show, refresh: show };
}
