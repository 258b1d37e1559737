// What a running entry asks of the browser. It cannot return to the event loop for a message.

const POLL_MILLISECONDS = 50;

/** Whether the address still leads to its blob. This needs no shared memory, and so no headers. */
export function isLive(signal: string): boolean {
  try {
    const request = new XMLHttpRequest();
    request.open("GET", signal, false);
    request.send();
    return true;
  } catch {
    return false;
  }
}

/** Gives a function that says, once, that the page has revoked `signal`. */
export function watch(signal: string): () => boolean {
  let nextPoll = performance.now() + POLL_MILLISECONDS;
  return () => {
    if (performance.now() < nextPoll) return false;
    const isStopped = !isLive(signal);
    nextPoll = isStopped ? Number.POSITIVE_INFINITY : performance.now() + POLL_MILLISECONDS;
    return isStopped;
  };
}
