// The browser's stacks, for engine/stack.rs.

type Resume = (task: number) => Promise<void>;

const { promising } = WebAssembly as { promising?(resume: (task: number) => void): Resume };
/** As arguments, these take up the room that must be left on the stack. */
const PROBE: number[] = new Array(8_000).fill(0);

/** Firefox keeps arguments elsewhere, so there it takes calls within calls. */
const PROBE_DEPTH = 1_500;

export let resumeOnNew: Resume;

/** A failure on a new stack is not thrown, so `fail` is told of it. */
export function prepareStacks(
  resume: (task: number) => void,
  fail: (cause: unknown) => void,
): void {
  const promised = promising?.(resume);
  if (promised) resumeOnNew = (task) => promised(task).catch(fail);
}

export function canChange(): boolean {
  return promising !== undefined;
}

function descend(depth: number): number {
  return depth === 0 ? 0 : descend(depth - 1) + 1;
}

export function firstHasRoom(): boolean {
  try {
    Reflect.apply(Function.prototype, undefined, PROBE);
    return descend(PROBE_DEPTH) === PROBE_DEPTH;
  } catch {
    return false;
  }
}
