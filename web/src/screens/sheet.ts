// A Skat list's games, as they are shown and printed.

import { button, h } from "../dom.ts";
import type { SkatList } from "../protocol.ts";
import { table } from "../render.ts";
import { say } from "../words.ts";

/** The columns before the players'. */
const OF_THE_GAME = 5;

const ruler = document.createElement("canvas").getContext("2d");

/** It gets smaller where its longest word would not fit, so that it breaks only between words. */
export function fittedName(name: string): HTMLElement {
  if (ruler) ruler.font = "bold 100px system-ui, sans-serif";
  const words = name.replaceAll("-", "- ").split(/\s/);
  const widest = Math.max(...words.map((word) => ruler?.measureText(word).width ?? 0));
  const text = h("span", { style: `--ems: ${Math.ceil(widest + 10) / 100}` }, name);
  return h("span", { class: "name" }, text);
}

/** With `correct`, each game's number is a button. */
export function games(list: SkatList, correct?: (game: number) => void): HTMLTableElement {
  const drawn = table(list.table);
  drawn.style.setProperty("--players", String(list.players.length));
  for (const [seat, name] of list.players.entries()) {
    drawn.rows[0]?.cells[OF_THE_GAME + seat]?.replaceChildren(fittedName(name));
  }

  for (let game = 1; correct && game <= list.calls.length; game++) {
    const name = { "aria-label": `${say("correct")} ${game}` };
    drawn.rows[game]?.cells[0]?.replaceChildren(button(String(game), () => correct(game), name));
  }

  // The settlement goes by these, so they are on the sheet.
  if (list.hasBonuses && list.calls.length > 0) {
    const title = h("td", { colspan: OF_THE_GAME }, say("points"));
    const points = list.points.map((it) => h("td", { class: "right" }, String(it)));
    drawn.createTFoot().append(h("tr", {}, title, ...points));
  }
  return drawn;
}
