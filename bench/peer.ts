import { readdirSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { CODEX, KCODE, PI, workplace } from "./measure.ts";

/** One project in which kcode and Pi both use the scripted model at `url`, with Pi's update checks and telemetry off. */
export function sideBySide(url, files = {}) {
  const place = workplace(files);
  const agentDir = join(place.home, "pi");
  const scripted = {
    baseUrl: url,
    api: "openai-completions",
    apiKey: "none",
    models: [{ id: "scripted", contextWindow: 10_000_000 }],
  };
  place.write(join(agentDir, "models.json"), JSON.stringify({ providers: { scripted } }));
  place.write(
    join(place.home, "kcode.jsonc"),
    JSON.stringify({ limits: { maxModelCalls: 10_000, contextWindow: 10_000_000 } }),
  );
  Object.assign(place.env, {
    KCODE_MODEL: "scripted",
    KCODE_BASE_URL: url,
    PI_CODING_AGENT_DIR: agentDir,
    PI_OFFLINE: "1",
    PI_SKIP_VERSION_CHECK: "1",
    PI_TELEMETRY: "0",
  });
  return { place, kcode: [KCODE], pi: [PI, "--provider", "scripted", "--model", "scripted", "--no-session"] };
}

/**
 * Codex in the same project, with the same model, and with its update checks, telemetry and online catalogues off.
 * Like kcode by default, and like Pi with --no-session, it keeps no record of the conversation.
 */
export function setUpCodex(url, { cwd, home, write }) {
  const settings = `
    model = "scripted"
    model_provider = "scripted"
    check_for_update_on_startup = false
    analytics = { enabled = false }
    feedback = { enabled = false }
    features = { plugins = false, apps = false }
    model_providers.scripted = { name = "scripted", base_url = "${url}", wire_api = "responses" }
  `;
  write(join(home, ".codex/config.toml"), settings);
  // Anything that is not for loopback would go to the scripted model as a proxy, which serves no tunnel.
  const proxy = new URL(url).origin;
  const env = { PATH: process.env.PATH, HOME: home, HTTPS_PROXY: proxy, HTTP_PROXY: proxy, NO_PROXY: "127.0.0.1" };

  const vendor = join(realpathSync(CODEX), `../../../codex-${process.platform}-${process.arch}/vendor`);
  const nativeProgram = join(vendor, readdirSync(vendor)[0], "bin/codex");
  return { place: { cwd, env }, nativeProgram, args: ["exec", "--ephemeral", "--skip-git-repo-check"] };
}
