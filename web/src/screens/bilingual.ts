// A screen in English or German, which is made anew when the language changes.

import { address, replaceAddress } from "../address.ts";
import { choice, fill, h } from "../dom.ts";
import type { Tongue } from "../protocol.ts";
import { announce } from "../receipts.ts";
import { remember } from "../remembered.ts";
import type { Screen } from "../screen.ts";
import { say, tongue } from "../words.ts";

const TONGUES: [Tongue, string][] = [
  ["en", "English"],
  ["de", "Deutsch"],
];

/** `make` is given the buttons that choose the language. */
export function bilingual(make: (languages: HTMLElement) => Screen): Screen {
  const element = h("div");
  let current: Screen | undefined;

  async function choose(chosen: Tongue): Promise<void> {
    remember("tongue", chosen);
    await announce(() => replaceAddress(element, address()));
    await show(address().split("/").slice(1).join("/"));
    element.querySelector<HTMLElement>(".choice [aria-pressed=true]")?.focus();
  }

  function show(rest: string): Promise<void> {
    if (!current || element.lang !== tongue()) {
      element.lang = tongue();
      current = make(choice(say("language"), TONGUES, tongue(), choose));
      fill(element, current.element);
    }
    return current.show(rest);
  }

  return { element, show, refresh: async () => current?.refresh?.() };
}
