import { setTimeout as sleep } from "node:timers/promises";
import { scriptedModel, use } from "../../test/support/model.ts";
import { atLeast, atMost, figure, interleaved } from "../measure.ts";
import { ownFiles } from "../own-files.ts";
import { sideBySide } from "../peer.ts";
import { openPty, timeFirstFrame } from "../pty.ts";

export default async function () {
  const model = await scriptedModel({ record: false });
  const { place, kcode, pi } = sideBySide(model.url);
  const starts = await interleaved({ kcode: () => timeFirstFrame(kcode, place), pi: () => timeFirstFrame(pi, place) });
  const against = (what, key) =>
    atLeast(
      `${what}: speed against Pi`,
      starts.pi[key] / starts.kcode[key],
      4,
      "×",
      `${figure(starts.kcode[key])} ms, Pi ${figure(starts.pi[key])} ms`,
    );

  const terminal = openPty([...kcode, "--allow", "shell"], place);
  await terminal.shows("scripted");
  const cancel = (reply, running) => async () => {
    model.reply(reply);
    await terminal.shows(running, "go\r");
    await sleep(300);
    return { ms: await terminal.shows("Cancelled", "\x1b") };
  };
  const cancels = await interleaved({
    stream: cancel({ text: "streaming on and on", end: "stall" }, "streaming"),
    shell: cancel(use("bash", { command: "sleep 60 | cat" }), "sleep 60"),
  });

  const key = async () => {
    const ms = await terminal.shows("x", "x");
    await terminal.shows("›", "\x7f");
    return { ms };
  };
  model.reply({ text: Array.from({ length: 10_000 }, (_, index) => `Paragraph **${index}** of 很长的回答。\n\n`) });
  const long = await terminal.shows("tokens in", "go\r");
  await sleep(300);
  const keys = await interleaved({ key }, 21);
  await terminal.end();
  const { usual, large } = await interleaved({ usual: () => underLoad(1), large: () => underLoad(10) }, 1);
  const grown = (what, key) =>
    atMost(what, large[key] / usual[key], 12, "×", `${figure(large[key])} ms, from ${figure(usual[key])}`);
  return [
    against("First frame", "frame"),
    against("First key echoed", "key"),
    atMost("Esc to idle, during a stream", cancels.stream.ms, 100, " ms"),
    atMost("Esc to idle, during a shell command", cancels.shell.ms, 100, " ms"),
    atMost("Streaming an answer of 20,000 lines", long / 1000, 5, " s"),
    atMost("A key echoed after that answer", keys.key.ms, 16, " ms"),
    grown("200 turns in the terminal, against 20", "conversation"),
    grown("Pasting and sending 20,000 lines, against 2,000", "paste"),
    grown("Asking about a diff of 20,000 lines, against 2,000", "diff"),
  ];
}

/** The answers are kcode's own manual, and the paste and the diff its source. */
async function underLoad(size) {
  const [pages, source] = [ownFiles("docs", ".md"), ownFiles("src", ".ts")];
  const lines = source
    .join("")
    .split("\n")
    .slice(0, 2000 * size);
  const model = await scriptedModel({ record: false });
  const { place, kcode } = sideBySide(model.url);
  const terminal = openPty(kcode, place);
  await terminal.shows("scripted");
  let conversation = 0;
  for (let turn = 0; turn < 20 * size; turn++) {
    model.reply({ text: pages[turn % 20].slice(0, 3000).match(/.{1,20}/gs) });
    conversation += await terminal.shows("tokens in", "go on\r");
  }
  await terminal.shows("is empty", "/clear\r");
  const paste = await terminal.shows("tokens in", `\x1b[200~${lines.join("\r")}\x1b[201~\r`);
  await terminal.shows("is empty", "/clear\r");
  // kcode refuses to write a mask, and its own source has some.
  model.reply(use("write", { path: "all.ts", content: lines.join("\n").replaceAll("[kcode:masked", "") }));
  const diff = await terminal.shows("PgDn", "go\r");
  await terminal.end();
  model.close();
  return { conversation, paste, diff };
}
