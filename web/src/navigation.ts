// Screens side by side, of which the address picks one.

import { type Child, fill, h } from "./dom.ts";
import { Output } from "./output.ts";
import type { Screen } from "./screen.ts";

/** One without a label is reached only by its address. */
export type Tab = [name: string, label: Child, make: () => Screen];

/** `base` is the address of the whole. With no more than that, it shows the last tab again. */
export function tabs(base: string, all: [Tab, ...Tab[]], beside?: Child): Screen {
  const made = new Map<Tab, Screen>();
  let current = all[0];
  const failure = new Output();
  const place = h("div");
  const link = ([name, label]: Tab): [string, HTMLElement] => [
    name,
    h("a", { href: `#${[base, name].filter(Boolean).join("/")}` }, label),
  ];
  const links = all.filter(([, label]) => label).map(link);
  const nav = h("nav", { "aria-label": base || "Main" }, ...links.map(([, element]) => element));

  return {
    element: h(
      "div",
      {},
      h("div", { class: base ? "tabs" : "bar" }, nav, beside),
      failure.element,
      place,
    ),
    refresh: async () => {
      await made
        .get(current)
        ?.refresh?.()
        .catch((error) => failure.complain(error));
    },
    show(address) {
      const [name, ...rest] = address.split("/");
      current = all.find(([it]) => it === name) ?? current;
      for (const [it, element] of links) element.ariaCurrent = it === current[0] ? "page" : null;
      const screen = made.get(current) ?? current[2]();
      made.set(current, screen);
      if (screen.element.parentElement !== place) fill(place, screen.element);
      return failure.attempt(() => screen.show(rest.join("/")));
    },
  };
}
