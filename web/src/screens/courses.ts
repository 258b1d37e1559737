// The courses, or the lesson that the address names.

import { aside, button, filePicker, fill, h, panel, row } from "../dom.ts";
import { engine } from "../engine.ts";
import { Output } from "../output.ts";
import type { CourseSummary } from "../protocol.ts";
import { pips } from "../render.ts";
import type { Screen } from "../screen.ts";
import { dropDrafts, lesson } from "./lesson.ts";

function addressOf(course: string): string {
  return `#learn/${encodeURIComponent(course)}`;
}

export function courses(): Screen {
  const output = new Output();
  const element = h("div");
  const list = h("div");

  function reset({ name, title }: CourseSummary): Promise<void> {
    return output.attempt(async () => {
      if (!confirm(`Start ${title} again, without your code and progress?`)) return;
      await dropDrafts(name);
      await engine.ask("learn.reset", { course: name });
      await refresh();
    });
  }

  function remove({ name, title }: CourseSummary): Promise<void> {
    return output.attempt(async () => {
      if (!confirm(`Remove ${title}, with your code and progress?`)) return;
      // A course that cannot be opened must still be removable.
      await dropDrafts(name).catch(() => {});
      await engine.ask("learn.remove", { course: name });
      await refresh();
    });
  }

  function add(upload: File, versionOf: string | null = null, isNew = false): Promise<void> {
    return output.attempt(async () => {
      const { name, alike } = await engine.ask("learn.add", { versionOf, isNew }, { upload });
      if (name) {
        location.hash = addressOf(name);
        return;
      }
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
      href: addressOf(name),
      "aria-label": `${verb}: ${title}`,
    };
    const marks = passed.map((isPassed) => isPassed || undefined);
    const actions = row(
      h("a", link, verb),
      isBegun && button("Start again", () => reset(course)),
      !course.isBundled && button("Remove", () => remove(course)),
    );
    return panel(h("h2", {}, title), pips(marks, passed.length), actions);
  }

  async function refresh(): Promise<void> {
    fill(list, ...(await engine.ask("learn.courses", {})).map(card));
  }

  const picker = filePicker("Open a teacher's course file", add);
  const about = aside("Each step asks for one small function, in Rhai or in Lisp.");
  const overview = h("div", { class: "narrow" }, about, list, picker, output.element);

  return {
    element,
    refresh,
    async show(rest) {
      if (rest) return lesson(element, { course: decodeURIComponent(rest) });
      fill(element, overview);
      await refresh();
    },
  };
}
