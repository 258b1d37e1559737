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

/** The editors' unsaved texts, by their keys. */
export function drafts(): Record<string, string> {
  const keys = [...unkept.keys()];
  try {
    const ours = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    keys.push(...ours.map((key) => key.slice(PREFIX.length)));
  } catch {
    // Then there are only the unkept ones.
  }
  return Object.fromEntries(
    keys.filter((it) => DRAFT.test(it)).map((it) => [it, recall(it) ?? ""]),
  );
}

/** A draft that is here stays. */
export function takeInDrafts(others: Record<string, unknown>): void {
  for (const [key, text] of Object.entries(others)) {
    if (DRAFT.test(key) && recall(key) === undefined) remember(key, String(text));
  }
}
