// The engine's text, tables, documents and cards as elements.

import { aside, h } from "./dom.ts";
import type { Block, Card, Grid, Text } from "./protocol.ts";

/** The engine's line breaks in sentences are left to the browser. */
export function spans(text: Text): DocumentFragment {
  const fragment = document.createDocumentFragment();
  for (const [style, piece] of text) {
    if (style === "fold") fragment.append(" ");
    else fragment.append(style ? h("span", { class: style }, piece) : piece);
  }
  return fragment;
}

function split(text: Text): Text[] {
  const found: Text[] = [[]];
  for (const [style, piece] of text) {
    for (const part of style === "fold" ? [piece] : (piece.match(/[^\n]*\n|[^\n]+/g) ?? [])) {
      found.at(-1)?.push([style, part]);
      if (style !== "fold" && part.endsWith("\n")) found.push([]);
    }
  }
  return found;
}

/** As a terminal would show it. A table, down to a blank line, scrolls where other lines wrap. */
export function lines(text: Text): HTMLElement {
  const hasRule = (part: Text): boolean => part.some(([style]) => style === "rule");
  if (!hasRule(text)) return h("pre", {}, spans(text));
  const all = split(text);
  const start = Math.max(0, all.findIndex(hasRule) - 1);
  const blank = all.findIndex((line, index) => index > start && line[0]?.[1] === "\n");
  const end = blank < 0 ? all.length : blank;
  const [before, table, after] = [all.slice(0, start), all.slice(start, end), all.slice(end)];
  const wide = h("pre", { class: "wide" }, spans(table.flat()));
  return h(
    "div",
    {},
    h("pre", {}, spans(before.flat())),
    wide,
    after.length > 0 && lines(after.flat()),
  );
}

/** Sentences, in which code needs no backticks around it. */
export function prose(text: Text): HTMLElement {
  return h("div", { class: "prose" }, spans(withoutBackticks(text)));
}

/** Code within a sentence has a style of its own here. */
export function withoutBackticks(text: Text): Text {
  return text.map(([style, piece]) => {
    const isInline = style === "code" && !piece.startsWith("  ");
    return [style, isInline ? piece.replaceAll("`", "") : piece];
  });
}

export function table({ areNumbers, rows }: Grid): HTMLTableElement {
  const [header = [], ...body] = rows;
  const titles = header.map((text) => spans(text).textContent);
  const line = (tag: "th" | "td", cells: Text[]): HTMLElement => {
    const cell = (text: Text, index: number): HTMLElement =>
      h(
        tag,
        { class: areNumbers[index] ? "right" : undefined, "data-title": titles[index] },
        spans(text),
      );
    return h("tr", {}, ...cells.map(cell));
  };
  const head = h("thead", {}, line("th", header));
  return h("table", {}, head, h("tbody", {}, ...body.map((cells) => line("td", cells))));
}

/** A table that is too wide gets several lines to a row, since an edge might cut a number in two. */
export function fitted(content: HTMLTableElement): HTMLElement {
  const frame = h("div", { class: "fitted" }, content);
  const fit = (): void => {
    frame.classList.remove("stacked");
    frame.classList.toggle("stacked", content.offsetWidth > frame.clientWidth + 1);
  };
  // The ruler has the frame's width and no height, so fitting never resizes it.
  const ruler = frame.appendChild(h("div"));
  new ResizeObserver(() => requestAnimationFrame(fit)).observe(ruler);
  return frame;
}

function block(part: Block): HTMLElement {
  if ("note" in part) return prose(part.note);
  if ("svg" in part) {
    const drawing = new DOMParser().parseFromString(part.svg, "image/svg+xml");
    return h("figure", {}, drawing.documentElement);
  }
  const heading = part.heading && h("h3", {}, part.heading);
  if ("table" in part) return h("section", {}, heading, fitted(table(part.table)));
  const figures = part.figures.map(([name, text]) =>
    h("div", {}, h("dt", {}, name), h("dd", {}, spans(text))),
  );
  return h("section", {}, heading, h("dl", {}, ...figures), ...part.caveats.map(aside));
}

export function blocks(parts: Block[]): HTMLElement {
  return h("div", { class: "document" }, ...parts.map(block));
}

export function card({ name, rank, suit, isRed }: Card): HTMLElement {
  const attributes = { class: isRed ? "card red" : "card", role: "img", "aria-label": name };
  return h("span", attributes, h("b", {}, rank), h("i", {}, suit));
}

/** A dot for each of `count` tasks: right, wrong or still to come. */
export function pips(marks: (boolean | undefined)[], count: number): HTMLElement {
  const pip = (_: unknown, index: number): HTMLElement => {
    const mark = marks[index];
    if (mark === undefined) return h("span");
    return h("span", { class: mark ? "won" : "lost" }, mark ? "✓" : "✗");
  };
  const label = `✓ ${marks.filter(Boolean).length} / ${count}`;
  const attributes = { class: "pips", role: "img", "aria-label": label };
  return h("div", attributes, ...Array.from({ length: count }, pip));
}
