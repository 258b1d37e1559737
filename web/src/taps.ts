// A double tap acts once, whatever has come under the finger between its two taps.

const CONTROL = "button, a, summary";
const DOUBLE_TAP_MILLISECONDS = 350;
/** How far a thumb wanders. */
const NEAR_PIXELS = 32;

/** For a button that is meant to be tapped quickly, again and again. */
export const REPEATS = { "data-repeats": true };

let first: { tap: MouseEvent; control: Element } | undefined;

function controlOf(target: EventTarget | null): Element | null {
  return target instanceof Element ? target.closest(CONTROL) : null;
}

function isSecond(next: MouseEvent): boolean {
  if (!first || next.timeStamp - first.tap.timeStamp > DOUBLE_TAP_MILLISECONDS) return false;
  const { clientX: x, clientY: y } = first.tap;
  if (controlOf(next.target) === first.control) return !first.control.matches("[data-repeats]");
  const hasMoved = controlOf(document.elementFromPoint(x, y)) !== first.control;
  return hasMoved && Math.hypot(next.clientX - x, next.clientY - y) < NEAR_PIXELS;
}

function watch(event: MouseEvent): void {
  // A key's click has no count.
  if (event.detail === 0) return;
  if (isSecond(event)) {
    event.preventDefault();
    event.stopPropagation();
  } else if (event.type === "click") {
    const control = controlOf(event.target);
    first = control ? { tap: event, control } : undefined;
  }
}

export function ignoreSecondTaps(): void {
  addEventListener("mousedown", watch, true);
  addEventListener("click", watch, true);
}
