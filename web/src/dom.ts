// Making elements. A string is only ever added as text, never as markup.

export type Child = Node | string | null | undefined | false;
type Attributes = Record<string, string | number | boolean | undefined>;

let lastId = 0;

export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined || value === false) continue;
    element.setAttribute(name, value === true ? "" : String(value));
  }
  fill(element, ...children);
  return element;
}

export function fill(element: Element, ...children: Child[]): void {
  element.replaceChildren(...children.filter((child) => !!child).map((it) => it as Node | string));
}

export function row(...children: Child[]): HTMLElement {
  return h("div", { class: "row" }, ...children);
}

export function panel(...children: Child[]): HTMLElement {
  return h("div", { class: "panel" }, ...children);
}

export function aside(text: string): HTMLElement {
  return h("p", { class: "aside" }, text);
}

/** Another tap does nothing until the first is dealt with, however long that takes. */
function oneAtATime(element: Element, act: () => unknown): () => Promise<void> {
  return async () => {
    if (element.ariaBusy === "true") return;
    element.ariaBusy = "true";
    try {
      await act();
    } finally {
      element.ariaBusy = null;
    }
  };
}

export function button(label: Child, act: () => unknown, more: Attributes = {}): HTMLButtonElement {
  const element = h("button", { type: "button", ...more }, label);
  element.onclick = oneAtATime(element, act);
  return element;
}

export function submit(label: string): HTMLButtonElement {
  return h("button", { class: "primary" }, label);
}

export function form(act: () => unknown, ...children: Child[]): HTMLFormElement {
  const element = h("form", {}, ...children);
  const guarded = oneAtATime(element, act);
  element.onsubmit = (event) => {
    event.preventDefault();
    void guarded();
  };
  return element;
}

export function input(attributes: Attributes = {}): HTMLInputElement {
  return h("input", { autocomplete: "off", spellcheck: "false", ...attributes });
}

export function select(options: [value: string, label: string][]): HTMLSelectElement {
  return h("select", {}, ...options.map(([value, label]) => h("option", { value }, label)));
}

export function field(
  label: string,
  control: HTMLElement,
  suggestions: string[] = [],
): HTMLElement {
  control.id ||= `control-${++lastId}`;
  const options = suggestions.map((value) => h("option", { value }));
  const list = options.length > 0 && h("datalist", { id: `${control.id}-list` }, ...options);
  if (list) control.setAttribute("list", list.id);
  return h("div", { class: "field" }, h("label", { for: control.id }, label), control, list);
}

/** Buttons of which one is pressed. */
export function choice<Value>(
  label: string,
  options: [Value, string][],
  chosen: Value,
  choose: (value: Value) => unknown,
): HTMLElement {
  const buttons = options.map(([value, name]) => {
    const element = button(name, () => {
      for (const other of buttons) other.ariaPressed = String(other === element);
      return choose(value);
    });
    element.ariaPressed = String(value === chosen);
    return element;
  });
  return h("div", { class: "choice", role: "group", "aria-label": label }, ...buttons);
}

/** A place where files are dropped, or chosen. */
export function filePicker(
  label: string,
  take: (files: File[]) => unknown,
  multiple = false,
): HTMLElement {
  const chooser = h("input", { type: "file", class: "unseen", multiple });
  const zone = h("label", { class: "drop" }, label, chooser);
  const offer = (files: FileList | null | undefined): unknown => files?.length && take([...files]);
  chooser.onchange = () => {
    offer(chooser.files);
    chooser.value = "";
  };
  zone.ondragover = (event) => event.preventDefault();
  zone.ondrop = (event) => {
    event.preventDefault();
    offer(event.dataTransfer?.files);
  };
  return zone;
}

/** For a screen that deals with one file at a time. */
export function onlyOne([file, ...others]: File[]): File {
  if (file && others.length === 0) return file;
  throw new Error(
    `that is ${others.length + 1} files, and none was taken: give them one at a time`,
  );
}

export function download(name: string, bytes: Uint8Array): void {
  const href = URL.createObjectURL(new Blob([bytes.slice()], { type: "application/octet-stream" }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
