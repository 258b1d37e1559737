// Drafts and preferences. A tab has its own, and begins with those that any tab left last.
// Where the browser refuses to keep them, they last until a reload.

const PREFIX = "cardsh ";
const DRAFT = /^(script|draft|name of script|base of script|base of draft) /;
const unkept = new Map<string, string>();

export function recall(key: string): string | undefined {
  try {
    const kept = sessionStorage.getItem(PREFIX + key) ?? localStorage.getItem(PREFIX + key);
    return unkept.get(key) ?? kept ?? undefined;
  } catch {
    return unkept.get(key);
  }
}

/** For this tab alone, for those that have none of their own, or both. */
type Place = "tab" | "browser" | "both";

function storesOf(place: Place): Storage[] {
  return { tab: [sessionStorage], browser: [localStorage], both: [sessionStorage, localStorage] }[
    place
  ];
}

export function remember(key: string, text: string | undefined, place: Place = "both"): void {
  const own = recall(key);
  unkept.delete(key);
  try {
    for (const store of storesOf(place)) {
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
