// The files that scripts read and write.

import { aside, button, filePicker, fill, h } from "../dom.ts";
import { engine } from "../engine.ts";
import { Output } from "../output.ts";
import { write } from "../receipts.ts";
import type { Screen } from "../screen.ts";

const failure = new Output();

function line({ path, size }: { path: string; size: number }): HTMLElement {
  const get = (): unknown => failure.attempt(() => engine.ask("folder.download", { path }));
  const remove = (): unknown => write(() => engine.ask("folder.delete", { path }));
  return h(
    "li",
    {},
    h("span", { class: "what" }, path, h("small", {}, `${size.toLocaleString("en")} bytes`)),
    button("Download", get, { "aria-label": `Download ${path}` }),
    button("Delete", remove, { "aria-label": `Delete ${path}` }),
  );
}

function add(dropped: File[]): Promise<void> {
  const sizes = dropped.map(({ name, size }): [string, number] => [name, size]);
  return write(() => engine.ask("folder.upload", { sizes }, { upload: new Blob(dropped) }));
}

export function files(): Screen {
  const list = h("ul", { class: "rows" });

  async function show(): Promise<void> {
    fill(list, ...(await engine.ask("folder.files", {})).map(line));
  }

  const picker = filePicker("Drop files here, or choose some", add, true);
  const about = aside("Scripts and the prompt read and write these files, in this browser only.");
  return {
    element: h("div", { class: "narrow" }, about, picker, failure.element, list),
    show,
    refresh: show,
  };
}
