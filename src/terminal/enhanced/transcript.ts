/** Something that is shown for good, as lines for a given width. */
export type TranscriptEntry = (width: number) => readonly string[];

/** What has been said and is still on or near the screen. Each entry is laid out once. */
export class Transcript {
  readonly #waiting: TranscriptEntry[] = [];
  readonly #lines: string[] = [];
  #group: string | undefined;

  /** Starts a group of entries, after a blank line, unless that group is the current one. */
  open(group: string): void {
    if (this.#group && group !== this.#group) this.#waiting.push(() => [""]);
    this.#group = group;
  }

  add(group: string, entry: TranscriptEntry): void {
    this.open(group);
    this.#waiting.push(entry);
  }

  render(width: number): readonly string[] {
    for (const entry of this.#waiting.splice(0)) {
      for (const line of entry(width)) this.#lines.push(line);
    }
    return this.#lines;
  }

  /** Leaves up to `count` lines from the top to the terminal, and says how many that were. */
  release(count: number): number {
    return this.#lines.splice(0, count).length;
  }
}
