// The three Skat screens, in English or German.

import { choice, fill, h } from "../dom.ts";
import { engine } from "../engine.ts";
import { tabs } from "../navigation.ts";
import type { Labels, Tongue } from "../protocol.ts";
import { recall, remember } from "../remembered.ts";
import type { Screen } from "../screen.ts";
import { advice } from "./advice.ts";
import { drill } from "./drill.ts";
import { list } from "./list.ts";

export interface Speech {
  tongue: Tongue;
  labels: Labels;
}

const TONGUES: [Tongue, string][] = [
  ["en", "English"],
  ["de", "Deutsch"],
];

export function skat(): Screen {
  const element = h("div");
  let current: Screen | undefined;
  let place = "";

  async function speak(tongue: Tongue): Promise<Screen> {
    const labels = await engine.ask("labels", {}, { tongue });
    const speech = { tongue, labels };
    const switcher = choice("Language", TONGUES, tongue, async (chosen) => {
      remember("tongue", chosen);
      current = await speak(chosen);
      element.querySelector<HTMLElement>(".choice [aria-pressed=true]")?.focus();
    });
    const screen = tabs(
      "skat",
      [
        ["drill", labels.drill, () => drill(speech)],
        ["advice", labels.advice, () => advice(speech)],
        ["list", labels.list, () => list(speech)],
      ],
      switcher,
    );
    element.lang = tongue;
    fill(element, screen.element);
    await screen.show(place);
    return screen;
  }

  return {
    element,
    refresh: async () => current?.refresh?.(),
    async show(rest) {
      place = rest;
      const isGerman = (recall("tongue") ?? navigator.language).startsWith("de");
      if (current) await current.show(rest);
      else current = await speak(isGerman ? "de" : "en");
    },
  };
}
