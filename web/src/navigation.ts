// Screens side by side, of which the address picks one.

import { address, onAddress, placeToReturnTo, replaceAddress } from "./address.ts";
import { type Child, fill, h } from "./dom.ts";
import { Output } from "./output.ts";
import type { Screen } from "./screen.ts";
import { say } from "./words.ts";

/** One without a label is reached only by its address. Its link leads back to where it was left, unless it `startsOver`. */
export type Tab = [name: string, label: Child, make: () => Screen, startsOver?: boolean];

/** `base` is the address of the whole. With no more than that, it shows the first tab. */
export function tabs(base: string, all: [Tab, ...Tab[]], beside?: Child): Screen {
  const made = new Map<Tab, Screen>();
  let current = all[0];
  const failure = new Output();
  const place = h("div");
  const link = ([name, label, , startsOver]: Tab): [string, HTMLElement] => {
    const own = [base, name].filter(Boolean).join("/");
    const element = h("a", { href: `#${own}` }, label);
    onAddress(() => {
      if (!startsOver && `${address()}/`.startsWith(`${own}/`))
        element.href = `#${placeToReturnTo()}`;
    });
    return [name, element];
  };
  const links = all.filter(([, label]) => label).map(link);
  const nav = h("nav", {}, ...links.map(([, element]) => element));
  onAddress(() => (nav.ariaLabel = base || say("main")));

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
    show(wanted) {
      const [name, ...rest] = wanted.split("/");
      current = all.find(([it]) => it === name) ?? all[0];
      for (const [it, element] of links) element.ariaCurrent = it === current[0] ? "page" : null;
      if (base && address() === base) replaceAddress(nav, `${base}/${current[0]}`);
      const screen = made.get(current) ?? current[2]();
      made.set(current, screen);
      if (screen.element.parentElement !== place) fill(place, screen.element);
      return failure.attempt(() => screen.show(rest.join("/")));
    },
  };
}
