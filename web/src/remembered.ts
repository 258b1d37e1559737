// Drafts and preferences. A tab has its own, and begins with those that any tab left last.
// Where the browser refuses to keep them, they last until a reload.

const PREFIX = "cardsh ";
const DRAFT = /^(script|draft|name of script|base of script) /;
const unkept = new Map<string, string>();

export function recall(key: string): string | undefined {
  try {
    const kept = sessionStorage.getItem(PREFIX + key) ?? localStorage.getItem(PREFIX + key);
    return unkept.get(key) ?? kept ?? undefined;
  } catch {
    return unkept.get(key);
  }
}

export function remember(key: string, text: string | undefined, isShared = true): void {
  const own = recall(key);
  unkept.delete(key);
  try {
    for (const store of isShared ? [sessionStorage, localStorage] : [sessionStorage]) {
      if (text !== undefined) store.setItem(PREFIX + key, text);
      // What another tab has left there since is not this one's to forget.
      else if (store.getItem(PREFIX + key) === own) store.removeItem(PREFIX + key);
    }
  } catch {
    if (text !== undefined) unkept.set(key, text);
  }
}

function draftsIn(store: Storage): string[] {
  const ours = Object.keys(store).filter((key) => key.startsWith(PREFIX));
  return ours.map((key) => key.slice(PREFIX.length)).filter((key) => DRAFT.test(key));
}

/** Another tab may have written over this one's drafts, which must outlast it. */
export function leaveDrafts(): void {
  try {
    for (const key of draftsIn(sessionStorage)) remember(key, recall(key));
  } catch {
    // Then none were kept anyway.
  }
}

/** The editors' unsaved texts, by their keys. */
export function drafts(): Record<string, string> {
  const keys = [...unkept.keys()];
  try {
    keys.push(...draftsIn(localStorage), ...draftsIn(sessionStorage));
  } catch {
    // Then there are only the unkept ones.
  }
  return Object.fromEntries(
    keys.filter((it) => DRAFT.test(it)).map((it) => [it, recall(it) ?? ""]),
  );
}

/** The keys of a script's unsaved text and name, and of the text that they grew from. */
export function scriptDraftKeys(name: string): [text: string, name: string, base: string] {
  return [`script ${name}`, `name of script ${name}`, `base of script ${name}`];
}
