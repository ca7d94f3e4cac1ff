import { setImmediate } from "node:timers/promises";
import { Conversation } from "../../app/conversation.ts";
import type { InputLine } from "../../app/dispatch.ts";
import type { Project } from "../../core/project.ts";
import { m } from "../messages.ts";
import { createTheme } from "../theme.ts";
import { chooseFirstInput, drawBanner, type View, type ViewOptions } from "../view.ts";
import { BottomPane } from "./bottom-pane.ts";
import { EventRenderer } from "./event-renderer.ts";
import { Screen } from "./screen.ts";
import { SPIN_MS } from "./status.ts";

/** The interactive terminal. */
export function startEnhancedView(project: Project, { allowed, resume }: ViewOptions): View {
  const conversation: Conversation = new Conversation(project, {
    allowed,
    resume,
    ask: (...args) => pane.ask(...args),
  });
  const theme = createTheme(() => conversation.project, process.stdout);
  const screen = new Screen();
  const renderer = new EventRenderer(screen.transcript, theme);
  const pane = new BottomPane({ conversation, screen, renderer, theme, send });
  let clock: NodeJS.Timeout | undefined;

  conversation.subscribe((event) => {
    renderer.handleEvent(event);
    if (event.type === "project") pane.reset();
    if (event.type === "started") clock ??= setInterval(tick, SPIN_MS);
    screen.requestRender();
  });
  renderer.show(drawBanner(project.dir, theme.t(m.tips), theme), "banner");
  if (!resume) conversation.announce();
  // Once the window is closed, both reading the terminal and restoring it fail.
  process.stdin.on("error", conversation.quit);
  screen.open(pane);

  // The Markdown parser loads after the first frame, while the user types.
  const loaded = setImmediate().then(async () => {
    const { MarkdownAnswer } = await import("./answer.ts");
    renderer.createAnswer = () => new MarkdownAnswer(screen.transcript, theme);
    // A resumed conversation has answers to draw, so it had to wait for the parser.
    if (resume) conversation.announce();
  });
  const first = chooseFirstInput(conversation);
  if (first) send({ text: first });

  function send(line: InputLine): void {
    renderer.noteTypedLine(conversation.project.redactor.maskCredentials(line.text));
    void loaded.then(() => conversation.submit(line));
  }

  function tick(): void {
    screen.requestRender();
    if (conversation.status().busy) return;
    clearInterval(clock);
    clock = undefined;
  }

  return { conversation, closed: conversation.closed.finally(() => screen.close()) };
}
