// The files that scripts read and write.

import { aside, button, filePicker, fill, h } from "../dom.ts";
import { engine } from "../engine.ts";
import { Output } from "../output.ts";
import type { Screen } from "../screen.ts";

export function files(): Screen {
  const output = new Output();
  const list = h("ul", { class: "rows" });

  function change(ask: () => Promise<unknown>): Promise<void> {
    return output.attempt(() => ask().then(show));
  }

  function line({ path, size }: { path: string; size: number }): HTMLElement {
    const get = (): unknown => output.attempt(() => engine.ask("folder.download", { path }));
    const remove = (): unknown =>
      confirm(`Delete ${path} for good?`) && change(() => engine.ask("folder.delete", { path }));
    return h(
      "li",
      {},
      h("span", { class: "what" }, path, h("small", {}, `${size.toLocaleString("en")} bytes`)),
      button("Download", get, { "aria-label": `Download ${path}` }),
      button("Delete", remove, { "aria-label": `Delete ${path}` }),
    );
  }

  async function show(): Promise<void> {
    fill(list, ...(await engine.ask("folder.files", {})).map(line));
  }

  const picker = filePicker("Drop a file here, or choose one", (upload) =>
    change(() => engine.ask("folder.upload", { name: upload.name }, { upload })),
  );
  const about = aside("Scripts and the prompt read and write these files, in this browser only.");
  const element = h("div", { class: "narrow" }, about, picker, output.element, list);
  return { element, show, refresh: show };
}
