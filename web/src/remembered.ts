// Drafts and preferences. Where the browser refuses to keep them, they last as long as the tab.

const unkept = new Map<string, string>();

export function recall(key: string): string | undefined {
  try {
    return unkept.get(key) ?? localStorage.getItem(`cardsh ${key}`) ?? undefined;
  } catch {
    return undefined;
  }
}

export function remember(key: string, text: string | undefined): void {
  unkept.delete(key);
  try {
    if (text === undefined) localStorage.removeItem(`cardsh ${key}`);
    else localStorage.setItem(`cardsh ${key}`, text);
  } catch {
    if (text !== undefined) unkept.set(key, text);
  }
}
