// The courses, or the lesson that the address names.

import { go } from "../address.ts";
import { aside, button, filePicker, fill, h, onlyOne, panel, row } from "../dom.ts";
import { engine } from "../engine.ts";
import { Output } from "../output.ts";
import type { Again, CourseSummary } from "../protocol.ts";
import { write } from "../receipts.ts";
import { drafts, remember } from "../remembered.ts";
import { pips } from "../render.ts";
import type { Screen } from "../screen.ts";
import { addressOf, draftsOf, languageOf, lesson } from "./lesson.ts";

function marks(passed: boolean[]): HTMLElement {
  return pips(
    passed.map((isPassed) => isPassed || undefined),
    passed.length,
  );
}

function secondTime({ ending, passed }: Again): HTMLElement {
  return h("div", {}, aside(`Again in ${languageOf(ending)}:`), marks(passed));
}

export function courses(): Screen {
  const output = new Output();
  const element = h("div");
  const list = h("div");

  function erase(
    request: "learn.reset" | "learn.remove",
    course: string,
    question: string,
  ): unknown {
    const prefix = draftsOf(course);
    const own = Object.entries(drafts()).filter(([key]) => key.startsWith(prefix));
    const turned = (isUndone: boolean): void => {
      for (const [key, text] of own) remember(key, isUndone ? text : undefined);
    };
    const writing = { stored: () => turned(false), turned };
    return confirm(question) && write(() => engine.ask(request, { course }), writing);
  }

  function add(upload: File, versionOf: string | null = null, isNew = false): Promise<void> {
    return output.attempt(async () => {
      const { name, alike } = await engine.ask("learn.add", { versionOf, isNew }, { upload });
      if (name) return go(addressOf(name));
      const versions = alike.map(({ name, title, passed }) => {
        const count = `${passed.filter(Boolean).length} of ${passed.length} passed`;
        return button(`A new version of ${title} (${count})`, () => add(upload, name));
      });
      output.add(aside(`${upload.name} is like a course that you have. What is it?`));
      output.add(
        row(
          ...versions,
          button("A course of its own", () => add(upload, null, true)),
        ),
      );
      output.reveal();
    });
  }

  function card(course: CourseSummary): HTMLElement {
    const { name, title, passed } = course;
    const isBegun = passed.includes(true);
    const verb = isBegun ? "Go on" : "Start";
    const link = {
      class: "button primary",
      href: `#${addressOf(name)}`,
      "aria-label": `${verb}: ${title}`,
    };
    const actions = row(
      h("a", link, verb),
      // One whose progress cannot be read has no steps.
      (isBegun || passed.length === 0) &&
        button("Start again", () =>
          erase("learn.reset", name, `Start ${title} again, without your code and progress?`),
        ),
      !course.isBundled &&
        button("Remove", () =>
          erase("learn.remove", name, `Remove ${title}, with your code and progress?`),
        ),
    );
    return panel(
      h("h2", {}, title),
      marks(passed),
      course.again && secondTime(course.again),
      actions,
    );
  }

  async function refresh(): Promise<void> {
    fill(list, ...(await engine.ask("learn.courses", {})).map(card));
  }

  const picker = filePicker("Open a teacher's course file", (files) =>
    output.attempt(() => add(onlyOne(files))),
  );
  const about = aside("Each step asks for one small function, in Rhai or in Lisp.");
  const overview = h("div", { class: "narrow" }, about, list, picker, output.element);

  return {
    element,
    refresh,
    async show(rest) {
      const [course, step] = rest.split("/");
      const at = Number(step) >= 1 ? { step: Number.parseInt(step ?? "", 10) - 1 } : {};
      if (course) return lesson(element, { course: decodeURIComponent(course), ...at });
      fill(element, overview);
      await refresh();
    },
  };
}
