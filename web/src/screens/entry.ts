// Where a Skat game is entered or corrected, under the standings and the next dealer's name.

import { button, fill, form, h, panel, row, submit } from "../dom.ts";
import { engine } from "../engine.ts";
import type { SkatList } from "../protocol.ts";
import { uncover, write } from "../receipts.ts";
import { Unsent } from "../unsent.ts";
import { say } from "../words.ts";
import { callPad } from "./pad.ts";

export interface Entry {
  element: HTMLElement;
  /** For correcting this game of the list, or with none, for the next. */
  show(list: SkatList, correcting: number | null): void;
}

function nameOf(deed: "entered" | "corrected" | "deleted", game: number, call: string): string {
  return `${say(deed)}: ${say("game")} ${game}, ${call.trim()}`;
}

/** `endCorrection` is called when one is stored or given up. */
export function entry(endCorrection: () => void): Entry {
  let shown: { list: SkatList; correcting: number | null } | undefined;
  /** The call in the pad. The next game's outlasts a correction. */
  let unsent: Unsent<string> | undefined;
  let subject = "";
  const heading = h("div");
  const send = submit("");
  const pad = callPad(send, (call) => {
    unsent?.keep(call);
    uncover(send);
  });
  const frame = panel(heading, pad.element);

  async function record(): Promise<void> {
    if (!shown) return;
    const { list, correcting } = shown;
    const call = pad.text();
    await write((it) => engine.ask("list.record", { row: correcting, call }, it), {
      name: nameOf(correcting ? "corrected" : "entered", correcting ?? list.calls.length + 1, call),
      stored() {
        unsent?.forget();
        if (correcting) endCorrection();
        else pad.set("");
      },
    });
  }

  function correctionHeading(game: number, call: string): HTMLElement {
    const strike = (): unknown =>
      write((it) => engine.ask("list.delete", { row: game }, it), {
        name: nameOf("deleted", game, call),
        stored: endCorrection,
      });
    const title = h("h3", {}, `${say("correct")} ${game}`);
    return row(title, button(say("delete"), strike), button(say("cancel"), endCorrection));
  }

  function show(list: SkatList, correcting: number | null): void {
    const game = correcting ?? list.calls.length + 1;
    const stored = list.calls[game - 1] ?? "";
    const now = JSON.stringify([list.id, correcting, stored]);
    pad.offer(list, game);
    if (now !== subject) {
      if (shown?.correcting) unsent?.forget();
      unsent = new Unsent(correcting ? "correction" : "call", now);
      pad.set(unsent.read() ?? stored);
    }
    subject = now;
    shown = { list, correcting };

    const next = h("h3", {}, `${say("game")} ${game} · ${list.next}`);
    fill(heading, correcting ? correctionHeading(game, stored) : next);
    send.textContent = correcting ? `${say("replace")} ${game}` : say("enter");
    frame.classList.toggle("correcting", correcting !== null);
  }

  const element = form(record, frame);
  element.className = "calling";
  return { element, show };
}
