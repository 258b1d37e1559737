// The report, for all time or a year.

import { aside, button, field, fill, h, row, select } from "../dom.ts";
import { engine } from "../engine.ts";
import { Output } from "../output.ts";
import { blocks } from "../render.ts";
import type { Screen } from "../screen.ts";
import { HOW_TO_BEGIN } from "./receipt.ts";

export function report(): Screen {
  const output = new Output({});
  const period = select([["", "All time"]]);

  function show(): Promise<void> {
    return output.attempt(async () => {
      const year = period.value === "" ? null : Number(period.value);
      const { years, document } = await engine.ask("log.report", { year }, { sink: output });
      const options = years.reverse().map((it) => h("option", { selected: it === year }, `${it}`));
      fill(period, h("option", { value: "" }, "All time"), ...options);
      output.clear();
      output.add(years.length > 0 ? blocks(document) : aside(HOW_TO_BEGIN));
      top.hidden = years.length === 0;
    });
  }

  period.onchange = show;
  const top = row(field("Period", period), button("Print", print));
  return { element: h("div", { class: "narrow" }, top, output.element), show, refresh: show };
}
