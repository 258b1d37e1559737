// The report, for all time or the year that the address names.

import { go, replaceAddress } from "../address.ts";
import { aside, button, field, fill, h, row, select } from "../dom.ts";
import { engine } from "../engine.ts";
import { Output } from "../output.ts";
import { blocks } from "../render.ts";
import type { Screen } from "../screen.ts";
import { HOW_TO_BEGIN } from "./money.ts";

export function report(): Screen {
  let year: number | null = null;
  const output = new Output({});
  const period = select([["", "All time"]]);
  const heading = h("h2", { class: "printed" });
  const top = row(field("Period", period), button("Print", print));
  const element = h("div", { class: "narrow" }, top, heading, output.element);

  async function draw(): Promise<void> {
    const { years, document } = await engine.ask("log.report", { year }, { sink: output });
    if (year !== null && !years.includes(year)) {
      year = null;
      replaceAddress(element, "log/report");
      return draw();
    }
    const options = years.reverse().map((it) => h("option", { selected: it === year }, `${it}`));
    fill(period, h("option", { value: "" }, "All time"), ...options);
    heading.textContent = `Report: ${year ?? "all time"}`;
    output.clear();
    output.add(years.length > 0 ? blocks(document) : aside(HOW_TO_BEGIN));
    top.hidden = years.length === 0;
  }

  period.onchange = () => go(`log/report/${period.value}`);
  return {
    element,
    refresh: () => output.attempt(draw),
    show(rest) {
      year = /^\d{1,4}$/.test(rest) ? Number(rest) : null;
      return output.attempt(draw);
    },
  };
}
