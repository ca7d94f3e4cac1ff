import { once } from "node:events";
import { Failure } from "../core/failure.ts";
import { say } from "../core/language.ts";
import { buildCommandEnv, type Project } from "../core/project.ts";
import { m } from "../panel/messages.ts";
import { startPanel } from "../panel/server.ts";
import { cancelledBySignals } from "./signals.ts";
import { defineSubcommand } from "./subcommand.ts";

const USAGE = "[--port N] [--no-browser]";
const DEFAULT_PORT = "7788";

export default defineSubcommand({
  usage: USAGE,
  options: {
    port: {
      value: "N",
      help: say(
        "端口，默认为 KCODE_PANEL_PORT 或 7788；0 表示任选",
        "By default KCODE_PANEL_PORT or 7788; 0 takes any free one",
      ),
    },
    "no-browser": {
      help: say("不打开浏览器（或设置 KCODE_PANEL_NO_BROWSER=1）", "Open no browser (or set KCODE_PANEL_NO_BROWSER=1)"),
    },
  },
  async run({ options, words, project: open, print }) {
    if (words.length) throw new Failure("invalid_call", `kcode panel ${USAGE}`);
    const project = await open();
    const { KCODE_PANEL_PORT, KCODE_PANEL_NO_BROWSER = "" } = project.env;
    const port = (options.port ?? (KCODE_PANEL_PORT || DEFAULT_PORT)).trim();
    if (!/^\d{1,5}$/.test(port) || Number(port) > 65_535) throw new Failure("invalid_call", m.badPort(port));
    for (const notice of project.notices) print(notice, "error");
    const stopped = once(cancelledBySignals(), "abort");
    const panel = await startPanel(project, Number(port), (problem) => print(problem, "error"));
    print(m.address(panel.url));
    print(m.howToStop, "error");

    const wantsBrowser = !options["no-browser"] && /^(?:0|false|no)?$/i.test(KCODE_PANEL_NO_BROWSER.trim());
    if (wantsBrowser) await openBrowser(panel.url, project, () => print(m.noBrowser, "error"));

    await stopped;
    await panel.close();
    return 0;
  },
});

async function openBrowser(url: string, project: Project, onFailure: () => void): Promise<void> {
  // The browser outlives kcode and inherits this process's environment, so kcode's keys are taken out of that first.
  const kept = buildCommandEnv(project);
  for (const name of Object.keys(project.env)) {
    if (!(name in kept)) delete process.env[name];
  }

  const { default: open } = await import("open");
  await open(url).then((browser) => browser.on("error", onFailure), onFailure);
}
