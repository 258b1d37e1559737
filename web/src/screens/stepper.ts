// A trace, a step at a time.

import { aside, button, fill, h, input, row } from "../dom.ts";
import type { Trace } from "../protocol.ts";
import { lines, spans } from "../render.ts";
import { REPEATS } from "../taps.ts";

const STEPS_SHOWN = 8;
const DEEPEST_SHOWN = 12;

/** `mark` is told the line of each step that is reached. */
export function stepper(trace: Trace, mark: (line: number | null) => void): HTMLElement {
  const { steps, length } = trace;
  const conclusion = lines(trace.conclusion);
  if (steps.length === 0) return conclusion;
  const list = h("ol", { class: "trace" });
  const count = h("span", { class: "aside" });
  const slider = input({ type: "range", min: 0, max: steps.length - 1, "aria-label": "Step" });

  function line(step: Trace["steps"][number], index: number, shown: unknown[]): HTMLElement {
    const margin = h("span", { class: "faint" }, "│ ".repeat(Math.min(step.depth, DEEPEST_SHOWN)));
    const current = index === shown.length - 1 && "step";
    return h("li", { "aria-current": current }, margin, spans(step.words));
  }

  function goTo(wanted: number): void {
    const index = Math.max(0, Math.min(wanted, steps.length - 1));
    const step = steps[index];
    slider.valueAsNumber = index;
    fill(list, ...steps.slice(Math.max(0, index + 1 - STEPS_SHOWN), index + 1).map(line));
    count.textContent = `Step ${(step?.number ?? 0) + 1} of ${length}`;
    conclusion.hidden = index < steps.length - 1;
    mark(step?.line ?? null);
  }

  slider.oninput = () => goTo(slider.valueAsNumber);
  goTo(0);
  const back = button("◀", () => goTo(slider.valueAsNumber - 1), {
    "aria-label": "Back",
    ...REPEATS,
  });
  const forward = button("▶", () => goTo(slider.valueAsNumber + 1), {
    "aria-label": "Forward",
    ...REPEATS,
  });
  const gap = length > steps.length && aside("The middle of this long run is left out.");
  return h("div", { class: "panel" }, row(back, forward, slider, count), list, gap, conclusion);
}
