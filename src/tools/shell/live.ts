import type { OutputLog } from "./log.ts";

const INTERVAL_MS = 100;
/** More than this in one interval is more than anyone reads, and masking it all would slow the command down. */
const PIECE_BYTES = 64 * 1024;

/** Shows a log's new lines ten times a second. The function that it returns shows the rest, and stops. */
export function followLog(log: OutputLog, show: (text: string) => void): () => void {
  let position = 0;
  const showNew = () => {
    const { text, next } = log.read(position, PIECE_BYTES);
    position = next;
    if (text) show(text);
  };
  const timer = setInterval(showNew, INTERVAL_MS);
  return () => {
    clearInterval(timer);
    showNew();
  };
}
