// What a first visit shows: what this is, and one tap to each of its uses.

import { aside, h, row } from "../dom.ts";
import type { Screen } from "../screen.ts";
import { type Both, pick } from "../words.ts";
import { bilingual } from "./bilingual.ts";

export const WELCOME = "welcome";

const GREETING: Both = ["Welcome", "Willkommen"];
const WHAT: Both = [
  "cardsh keeps the books for card players, and teaches programming with cards.",
  "cardsh führt Buch für Kartenspieler und lehrt das Programmieren mit Karten.",
];
const WHERE: Both = [
  "It needs no account and works offline. All that you enter stays in this browser.",
  "Es braucht kein Konto und läuft auch offline. Alle Eingaben bleiben in diesem Browser.",
];

const WAYS: { to: string; title: Both; about: Both }[] = [
  {
    to: "log/table",
    title: ["Keep a poker log", "Pokertagebuch führen"],
    about: ["Sessions, hands and your bankroll", "Ergebnisse und Hände, auf Englisch"],
  },
  {
    to: "skat/list",
    title: ["Keep a Skat list", "Skatliste führen"],
    about: ["Score an evening, and settle up", "Spiele anschreiben und abrechnen"],
  },
  {
    to: "skat/drill",
    title: ["Practise bidding in Skat", "Reizen üben"],
    about: ["What is this hand worth?", "Was ist dieses Blatt wert?"],
  },
  {
    to: "learn",
    title: ["Learn to program", "Programmieren lernen"],
    about: ["Short courses, step by step", "Kurze Kurse, auf Englisch"],
  },
  {
    to: "prompt",
    title: ["Open the prompt", "Konsole öffnen"],
    about: ["For code, in Rhai or Lisp", "Für Rhai und Lisp, auf Englisch"],
  },
];

export function welcome(): Screen {
  return bilingual((languages) => {
    const links = WAYS.map(({ to, title, about }) =>
      h(
        "a",
        { class: "button", href: `#${to}` },
        h("b", {}, pick(title)),
        h("small", {}, pick(about)),
      ),
    );
    const element = h(
      "div",
      { class: "narrow welcome" },
      row(h("h2", {}, pick(GREETING)), languages),
      h("p", {}, pick(WHAT)),
      h("div", { class: "ways" }, ...links),
      aside(pick(WHERE)),
    );
    return { element, show: async () => {} };
  });
}
