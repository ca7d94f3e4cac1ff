// pi-tui is imported file by file: its index would load the Markdown parser before the first frame.
import { ProcessTerminal } from "@earendil-works/pi-tui/dist/terminal.js";
import { setCapabilities } from "@earendil-works/pi-tui/dist/terminal-image.js";
import { TuiMainScreen } from "@earendil-works/pi-tui/dist/tui-main-screen.js";
import { visibleWidth } from "@earendil-works/pi-tui/dist/utils.js";
import { suspendJob } from "../suspend.ts";
import { createPasteDetector, wrapAsPaste } from "./keys.ts";
import { Transcript } from "./transcript.ts";
import { fitToWidth } from "./wrap.ts";

/** Narrower than this, the layout stays as it is and is cut off. */
const MIN_WIDTH = 12;
/** How many lines may have scrolled away before frames leave them out. */
const MAX_SCROLLED_LINES = 100;
/** tmux tells of a size up to 250 ms late while a window is dragged, and a frame for the wrong size garbles the text. */
const SETTLE_MS = 350;
/** In two steps, since tmux copies the screen to its history when it is erased from its first cell. */
const ERASE_FROM_ROW = "\r\x1b[2K\x1b[C\x1b[J\r";

/** The part below the transcript, which changes from frame to frame and takes the keys. */
export interface LivePane {
  render(width: number): readonly string[];
  handleInput(data: string): void;
}

/** The terminal's main screen, with its own scrollback, and its real cursor at the caret for input methods. */
export class Screen extends TuiMainScreen {
  readonly transcript = new Transcript();
  #live: LivePane | undefined;
  /** The input that pi-tui is now splitting into keys has already been taken as a paste. */
  #pasted = false;
  /** The window's size at the last frame. With none, the next frame is drawn from the cursor down. */
  #size: string | undefined;
  /** Set while frames wait for the window to keep one size. */
  #resizing: NodeJS.Timeout | undefined;

  constructor() {
    // With these variables set, pi-tui would copy the conversation to a file.
    delete process.env.PI_TUI_WRITE_LOG;
    delete process.env.PI_TUI_DEBUG;
    // A link shows its address and is not clickable, so it cannot pass for another.
    setCapabilities({ images: null, hyperlinks: false, trueColor: false });
    super(new ProcessTerminal(), true);
  }

  open(live: LivePane): void {
    this.#live = live;
    this.setFocus({ render: () => [], invalidate() {}, handleInput: (data) => this.#pasted || live.handleInput(data) });

    // On a crash, the terminal is restored before the error is printed. This draws nothing, since an error here would
    // keep later exit handlers from ending kcode's commands.
    const restore = () => {
      if (!this.stopped) this.stop();
    };
    process.on("uncaughtExceptionMonitor", restore).on("exit", restore);
    this.start();
    if (process.platform === "win32") this.#catchPastes(live);
    this.renderNow();
  }

  async close(): Promise<void> {
    await this.#awaitKeyRelease();
    this.#live = { render: () => [""], handleInput() {} };
    this.renderNow();
    this.stop({ preserveScreen: true });
  }

  async suspend(): Promise<void> {
    await this.#awaitKeyRelease();
    this.#startAfresh();
    this.stop({ preserveScreen: true });
    suspendJob();
    this.start();
  }

  /**
   * pi-tui answers a line that is too wide by writing the screen to a file, and a change above the screen by emptying
   * the scrollback. So every line is cut to the width here, and the live part to the height.
   */
  override render(width: number): string[] {
    const room = Math.max(width, MIN_WIDTH);
    // Terminals differ on whether blanks at a line's end wrap when the window narrows.
    const live = this.#live?.render(room).map((line) => line.trimEnd()) ?? [];
    return [...this.transcript.render(room), ...live.slice(-this.terminal.rows)].map((line) => fitToWidth(line, width));
  }

  override renderNow(): void {
    if (this.#resizing || this.#hasNewSize) this.#startAfresh();
    super.renderNow();
  }

  protected override doRender(): void {
    if (this.stopped) return;
    // pi-tui would answer a new size by emptying the scrollback, with all that was there before kcode.
    if (this.#hasNewSize) {
      clearTimeout(this.#resizing);
      this.#resizing = setTimeout(() => this.renderNow(), SETTLE_MS);
    }
    this.#size = this.#sizeNow;
    if (this.#resizing) return;
    super.doRender();
    this.#releaseScrolled();
  }

  get #hasNewSize(): boolean {
    return this.#size !== undefined && this.#size !== this.#sizeNow;
  }

  get #sizeNow(): string {
    return `${this.terminal.columns}x${this.terminal.rows}`;
  }

  /** Erases the live part, as the terminal has wrapped it by now, and leaves all above it to the terminal. */
  #startAfresh(): void {
    const { previousLines, hardwareCursorRow } = this.captureRenderState();
    const aboveCursor = previousLines.slice(this.transcript.release(Infinity), hardwareCursorRow);
    const countRows = (line: string) => Math.ceil(visibleWidth(line) / this.terminal.columns) || 1;
    this.terminal.moveBy(-aboveCursor.reduce((rows, line) => rows + countRows(line), 0));
    this.terminal.write(ERASE_FROM_ROW);
    this.resetRenderState();
    this.restoreRenderState({ ...this.captureRenderState(), previousWidth: 0, previousHeight: 0 });
    clearTimeout(this.#resizing);
    this.#resizing = undefined;
    this.#size = undefined;
  }

  /** The release of the key that hands the terminal back must not reach the shell. */
  async #awaitKeyRelease(): Promise<void> {
    if (this.terminal.kittyProtocolActive) await this.terminal.drainInput();
  }

  /** Leaves what has scrolled away to the terminal, so that a frame costs the same however long the conversation. */
  #releaseScrolled(): void {
    const state = this.captureRenderState();
    const spare = state.previousViewportTop - this.terminal.rows;
    if (spare < MAX_SCROLLED_LINES) return;
    const count = this.transcript.release(spare);
    this.restoreRenderState({
      ...state,
      previousLines: state.previousLines.slice(count),
      cursorRow: state.cursorRow - count,
      hardwareCursorRow: state.hardwareCursorRow - count,
      maxLinesRendered: state.maxLinesRendered - count,
      previousViewportTop: state.previousViewportTop - count,
    });
  }

  #catchPastes(live: LivePane): void {
    const isPaste = createPasteDetector();
    process.stdin.prependListener("data", (chunk) => {
      this.#pasted = isPaste(String(chunk));
      if (this.#pasted) live.handleInput(wrapAsPaste(String(chunk)));
    });
  }
}
