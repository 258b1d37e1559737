// The three Skat screens, in English or German.

import { address, replaceAddress } from "../address.ts";
import { choice, fill, h } from "../dom.ts";
import { tabs } from "../navigation.ts";
import type { Tongue } from "../protocol.ts";
import { announce } from "../receipts.ts";
import { remember } from "../remembered.ts";
import type { Screen } from "../screen.ts";
import { say, tongue } from "../words.ts";
import { advice } from "./advice.ts";
import { drill } from "./drill.ts";
import { list } from "./list.ts";

const TONGUES: [Tongue, string][] = [
  ["en", "English"],
  ["de", "Deutsch"],
];

export function skat(): Screen {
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
      current = tabs(
        "skat",
        [
          ["drill", say("drill"), drill],
          ["advice", say("advice"), advice],
          ["list", say("list"), list],
        ],
        choice(say("language"), TONGUES, tongue(), choose),
      );
      fill(element, current.element);
    }
    return current.show(rest);
  }

  return { element, show, refresh: async () => current?.refresh?.() };
}
