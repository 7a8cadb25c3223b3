/**
 * Wraps slow work so that one call runs at a time. Calls made meanwhile merge into one, which runs
 * next, so the kernel never works through edits that are already out of date.
 */
export function latestOnly(work: () => Promise<void>): () => Promise<void> {
  let isRunning = false;
  let isDue = false;
  return async () => {
    isDue = true;
    if (isRunning) return;
    isRunning = true;
    while (isDue) {
      isDue = false;
      await work();
    }
    isRunning = false;
  };
}
