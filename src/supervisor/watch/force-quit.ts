/** Ctrl+C, plain and in the two extended keyboard protocols. */
const INTERRUPT_KEYS = ["\x03", "\x1b[99;5u", "\x1b[99;5:1u", "\x1b[27;5;99~"];

/** Two presses within this time are one request to leave. */
const QUICK_MS = 1000;
/** The agents end by themselves on two presses, and get this long to do so. A signal gets as long again. */
const GRACE_MS = 2000;

/** Ends a program that is still there after two quick presses of Ctrl+C. Typing on calls that off. */
export function createForceQuit(kill: (signal: "SIGTERM" | "SIGKILL") => void) {
  let lastPress = -Infinity;
  let timer: NodeJS.Timeout | undefined;

  function cancel(): void {
    clearTimeout(timer);
    timer = undefined;
    lastPress = -Infinity;
  }

  function terminate(): void {
    kill("SIGTERM");
    timer = setTimeout(kill, GRACE_MS, "SIGKILL");
  }

  function onInterrupt(): void {
    if (performance.now() - lastPress < QUICK_MS) timer ??= setTimeout(terminate, GRACE_MS);
    lastPress = performance.now();
  }

  function onInput(bytes: Buffer): void {
    const text = bytes.toString("latin1", 0, 64);
    const presses = INTERRUPT_KEYS.reduce((count, key) => count + text.split(key).length - 1, 0);
    for (let press = 0; press < presses; press++) onInterrupt();
    // A terminal also sends escape sequences of its own, such as a key's release.
    if (presses === 0 && !text.startsWith("\x1b")) cancel();
  }

  return { onInterrupt, onInput, cancel };
}
