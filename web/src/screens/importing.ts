// Bringing in a sheet: its open questions, then its mapping, and only then the sessions.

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
import type { Answer, Question } from "../protocol.ts";
import { announce, write } from "../receipts.ts";
import { blocks, lines } from "../render.ts";
import type { Screen } from "../screen.ts";

export function importing(): Screen {
  let sheet: File | undefined;
  let answers: Answer[] = [];
  const output = new Output();
  const given = row();
  const option = select([]);
  const value = input({ required: true, autocapitalize: "off" });

  function answer(added: Answer): Promise<void> {
    answers = [...answers, added];
    return preview();
  }

  function question({ doubt, choices }: Question): HTMLElement {
    const controls = choices.map(({ label, option, value }) => {
      if (value !== null) return button(label, () => answer([option, value]));
      const typed = input({ required: true });
      return form(
        () => answer([option, typed.value]),
        row(field(label, typed), h("button", {}, "Use")),
      );
    });
    const heading = choices[0]?.option === "player" && h("h3", {}, "Which are you?");
    return panel(heading, h("p", { class: "doubt" }, doubt), row(...controls));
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
      output.clear();
      if ("questions" in reply) return output.add(...reply.questions.map(question));
      const onward = button("Store it", () => store(upload), { class: "primary large" });
      const tables = blocks(reply.tables.map(([heading, table]) => ({ heading, table })));
      output.add(tables, panel(lines(reply.summary)), reply.hasNews && onward);
    });
  }

  function store(upload: File): Promise<void> {
    const request = { name: upload.name, answers };
    const stored = (): void => {
      if (upload !== sheet) return;
      sheet = undefined;
      telling.hidden = true;
      fill(given);
      output.clear();
      output.add(row(h("a", { class: "button", href: "#log/report" }, "See the report")));
    };
    return write((it) => engine.ask("import.store", request, { ...it, upload }), { stored });
  }

  const picker = filePicker("Drop a sheet here, or choose one: CSV, .xlsx, .xls or .ods", (files) =>
    announce(() => {
      sheet = onlyOne(files);
      answers = [];
      return preview();
    }),
  );
  const telling = h(
    "details",
    { hidden: true },
    h("summary", {}, "Tell it how to read the sheet"),
    aside("These are the flags that its messages name. A column is given as net=Result."),
    form(
      () => answer([option.value, value.value]),
      row(field("Option", option), field("Value", value), h("button", {}, "Apply")),
    ),
  );

  return {
    element: h("div", { class: "narrow" }, picker, given, output.element, telling),
    async show() {
      const names = await engine.ask("import.options", {});
      fill(option, ...names.map((name) => h("option", { value: name }, `--${name}`)));
    },
  };
}
