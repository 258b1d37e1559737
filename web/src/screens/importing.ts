// Bringing in a sheet: its reading and its questions come first, and only then the sessions.

import {
  aside,
  button,
  field,
  filePicker,
  fill,
  form,
  h,
  input,
  onlyOne,
  panel,
  row,
  select,
} from "../dom.ts";
import { engine } from "../engine.ts";
import { Output } from "../output.ts";
import type { Answer, Blank, Offer, Preview, Question } from "../protocol.ts";
import { announce, write } from "../receipts.ts";
import { blocks, lines } from "../render.ts";
import type { Screen } from "../screen.ts";
import { Histories } from "./histories.ts";
import { LogWatch, reportLink } from "./money.ts";

/** What an answer is about, so that a later one can take its place. */
function subject([option, value]: Answer): string {
  return option === "column" ? `column ${value.split("=")[0]?.trim()}` : option;
}

export function importing(): Screen {
  let sheet: File | undefined;
  let answers: Answer[] = [];
  let histories: Histories | undefined;
  const log = new LogWatch();
  const output = new Output();
  const given = row();
  const parts = h("div", {});
  const option = select([]);
  const value = input({ required: true, autocapitalize: "off" });

  function answer(...added: Answer[]): Promise<void> {
    const replaced = new Set(added.map(subject));
    answers = [...answers.filter((it) => !replaced.has(subject(it))), ...added];
    return preview();
  }

  function offer({ label, total, answers }: Offer): HTMLElement {
    const words = h("span", {}, label, total !== null && h("small", {}, total));
    return button(words, () => answer(...answers), { class: "offer" });
  }

  function blank({ label, value, hint, option, prefix }: Blank): HTMLElement {
    // A field with no column is an answer too.
    const typed = input({ value, placeholder: hint, required: !prefix, autocapitalize: "off" });
    return form(
      () => answer([option, prefix + typed.value]),
      row(field(label, typed), h("button", { "aria-label": `Use this ${label}` }, "Use")),
    );
  }

  function question({ cause, offers, blank: typed }: Question): HTMLElement {
    const isOfPlayers = typed?.option === "player";
    return panel(
      isOfPlayers && h("h3", {}, "Which are you?"),
      h("p", { class: "doubt" }, cause),
      row(...offers.map(offer)),
      typed && !isOfPlayers && blank(typed),
    );
  }

  function showReading(upload: File, reply: Preview): void {
    const isInDoubt = reply.doubts.length > 0;
    const canStore = reply.hasNews && reply.choices.length === 0;
    const words = isInDoubt ? "Store it as it is read" : "Store it";
    output.clear();
    output.add(
      reply.sentence !== null && h("p", { class: "reading" }, reply.sentence),
      ...[...reply.doubts, ...reply.choices].map(question),
      blocks(reply.tables.map(([heading, table]) => ({ heading, table }))),
      reply.summary.length > 0 && panel(lines(reply.summary)),
      canStore && button(words, () => store(upload, isInDoubt), { class: "primary large" }),
    );
    const columns = reply.headers.length > 0 && aside(`Its columns: ${reply.headers.join(", ")}`);
    fill(parts, columns, ...reply.parts.map(blank));
  }

  function chip(taken: Answer): HTMLElement {
    const words = `${taken[0]}: ${taken[1]}`;
    const takeBack = (): unknown => {
      answers = answers.filter((it) => it !== taken);
      return preview();
    };
    return button(`${words} ✗`, takeBack, { "aria-label": `Take back ${words}` });
  }

  function preview(): Promise<void> {
    const upload = sheet;
    return output.attempt(async () => {
      if (!upload) return;
      fill(given, h("h2", {}, upload.name), ...answers.map(chip));
      telling.hidden = false;
      const request = { name: upload.name, answers };
      const reply = await engine.ask("import.preview", request, { upload, sink: output });
      // A later request has taken this one's place.
      if (upload !== sheet || request.answers !== answers) return;
      showReading(upload, reply);
    });
  }

  function store(upload: File, isAccepted: boolean): Promise<void> {
    const request = { name: upload.name, answers, isAccepted };
    const stored = (): void => {
      if (upload !== sheet) return;
      log.catchUp();
      clear();
      output.add(reportLink());
    };
    return write((it) => engine.ask("import.store", request, { ...it, upload }), { stored });
  }

  function clear(): void {
    telling.hidden = true;
    fill(given);
    output.clear();
  }

  async function take(files: File[]): Promise<void> {
    const chosen = new Histories(files, () => log.catchUp());
    sheet = undefined;
    histories = chosen;
    log.catchUp();
    clear();
    output.add(chosen.element);
    if ((await chosen.preview()) || chosen !== histories) return;

    histories = undefined;
    output.clear();
    sheet = onlyOne(files);
    answers = [];
    fill(parts);
    await preview();
  }

  /** What is new in the files depends on the log, which an Undo or another tab may have changed. */
  async function refresh(): Promise<void> {
    if ((sheet || histories) && (await log.hasChanged())) await (histories?.preview() ?? preview());
  }

  const picker = filePicker(
    "Drop or choose a sheet (CSV, .xlsx, .xls, .ods), or hand histories (several files, or a zip)",
    (files) => announce(() => take(files)),
    true,
  );
  const telling = h(
    "details",
    { hidden: true },
    h("summary", {}, "Change how it is read"),
    parts,
    aside("Or give a flag that a message names."),
    form(
      () => answer([option.value, value.value]),
      row(field("Option", option), field("Value", value), h("button", {}, "Apply")),
    ),
  );

  return {
    element: h("div", { class: "narrow" }, picker, given, output.element, telling),
    refresh,
    async show() {
      const names = await engine.ask("import.options", {});
      fill(option, ...names.map((name) => h("option", { value: name }, `--${name}`)));
      await refresh();
    },
  };
}
