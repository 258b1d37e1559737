// An app on the home screen has no button of its own for a reload.

import { button } from "./dom.ts";
import { say } from "./words.ts";

export function reloadButton(): HTMLElement {
  return button(say("reload"), () => location.reload());
}
