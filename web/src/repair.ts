// The button that stands wherever the log is reported as damaged.

import { button } from "./dom.ts";

const wishes = new EventTarget();

export function repairButton(): HTMLElement {
  return button("Repair the log", () => wishes.dispatchEvent(new Event("repair")));
}

/** The repair ends in a receipt, and receipts show errors, so it cannot be called from here. */
export function onRepair(repair: () => unknown): void {
  wishes.addEventListener("repair", repair);
}
