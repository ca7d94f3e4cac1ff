import { setImmediate } from "node:timers/promises";
import { Conversation } from "../../app/conversation.ts";
import type { Line } from "../../app/dispatch.ts";
import type { Project } from "../../core/project.ts";
import { createLook } from "../look.ts";
import { m } from "../messages.ts";
import { banner, firstInput, type View, type ViewOptions } from "../view.ts";
import { Dock } from "./dock.ts";
import { Feed } from "./feed.ts";
import { Screen } from "./screen.ts";
import { SPIN_MS } from "./status.ts";

/** The interactive terminal. */
export function start(project: Project, { allowed, resume }: ViewOptions): View {
  const conversation: Conversation = new Conversation(project, {
    allowed,
    resume,
    ask: (...args) => dock.ask(...args),
  });
  const look = createLook(() => conversation.project, process.stdout);
  const screen = new Screen();
  const feed = new Feed(screen.transcript, look);
  const dock = new Dock({ conversation, screen, feed, look, send });
  let clock: NodeJS.Timeout | undefined;

  conversation.subscribe((event) => {
    feed.take(event);
    if (event.type === "project") dock.reset();
    if (event.type === "started") clock ??= setInterval(tick, SPIN_MS);
    screen.requestRender();
  });
  feed.show(banner(project.dir, look.t(m.tips), look), "banner");
  if (!resume) conversation.announce();
  // Once the window is closed, both reading the terminal and restoring it fail.
  process.stdin.on("error", conversation.quit);
  screen.open(dock);

  // The Markdown parser loads after the first frame, while the user types.
  const loaded = setImmediate().then(async () => {
    const { Answer } = await import("./answer.ts");
    feed.newAnswer = () => new Answer(screen.transcript, look);
    // Its answers are Markdown too.
    if (resume) conversation.announce();
  });
  const first = firstInput(conversation);
  if (first) send({ text: first });

  function send(line: Line): void {
    feed.typed(conversation.project.redactor.maskCredentials(line.text));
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
