// The address says what is on the screen, so that Back and a reload show the same again.

const changes = new EventTarget();
/** The correction that was opened last, and where it was opened from. */
let correction: { at: string; from: string } | undefined;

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

/** Says that `screen` shows a correction, which nobody should find open on coming back to it. */
export function returnTo(screen: Element, from: string): void {
  if (!screen.isConnected) return;
  correction = { at: address(), from };
  changes.dispatchEvent(new Event("change"));
}

/** Where to take up again after leaving the screen in view. */
export function placeToReturnTo(): string {
  return correction?.at === address() ? correction.from : address();
}

/** `follow` is called now, and after each change. */
export function onAddress(follow: () => void): void {
  addEventListener("hashchange", follow);
  changes.addEventListener("change", follow);
  follow();
}
