// The address says what is on the screen, so that Back and a reload show the same again.

const changes = new EventTarget();

export function address(): string {
  return location.hash.slice(1);
}

/** A move that Back reverses. */
export function go(to: string): void {
  location.hash = to;
}

/** Makes the address say what `screen` has come to show, unless that has been left by now. */
export function replaceAddress(screen: Element, to: string): void {
  if (!screen.isConnected) return;
  history.replaceState(null, "", `#${to}`);
  changes.dispatchEvent(new Event("change"));
}

/** `follow` is called now, and after each change. */
export function onAddress(follow: () => void): void {
  addEventListener("hashchange", follow);
  changes.addEventListener("change", follow);
  follow();
}
