// Bundles the program and the library into dist/lib. Each dynamic import becomes a chunk that loads on first use.
import { chmodSync, cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "rolldown";
import { lazyTui } from "./lazy-tui.mjs";
import { leanAcp } from "./lean-acp.mjs";
import { leanLibsql } from "./lean-libsql.mjs";
import { leanOpenAi } from "./lean-openai.mjs";
import { leanPi } from "./lean-pi.mjs";
import { noticesFor } from "./notices.mjs";

const manifest = JSON.parse(readFileSync("package.json", "utf8"));
// These are dependencies only for the published types and for a native library. Bundled, they load sooner.
const BUNDLED_DEPENDENCIES = ["@earendil-works/pi-schema", "libsql"];
const external = Object.keys(manifest.dependencies).filter((name) => !BUNDLED_DEPENDENCIES.includes(name));

// Every file costs about half a millisecond to load. These, with all that they import, are one file each.
// A module goes into the first file that needs it.
const TOGETHER = {
  project:
    /src[\\/](?:core[\\/](?:project|records|proxies|nearest|package)|cli[\\/]signals|supervisor[\\/](?:messages|requests)|workspace[\\/](?:messages|platform))\.ts$/,
  app: /src[\\/](?:cli[\\/](?:main|run|start|tool)|app[\\/]conversation)\.ts$/,
  supervision: /src[\\/]supervisor[\\/]supervision\.ts$/,
  turn: /src[\\/](?:runtime[\\/]steps|commands[\\/](?:context|offers)|supervisor[\\/]own)\.ts$/,
  database: /src[\\/](?:store[\\/]database|supervisor[\\/]journal)\.ts$/,
  hook: /src[\\/](?:cli[\\/]hook-call|supervisor[\\/]hooks[\\/]handle)\.ts$/,
  process: /src[\\/]workspace[\\/](?:process|programs)\.ts$/,
  terms: /src[\\/]store[\\/]terms\.ts$/,
  lessons: /src[\\/]lessons[\\/]store\.ts$/,
  chat: /api[\\/]openai-completions\.js$|core[\\/]http\.ts$/,
};

rmSync("dist", { recursive: true, force: true });
// A hook that finds the hook server needs only this file, so it shares none with the rest of the program.
const hookClientApart = {
  name: "hook-client-apart",
  resolveId: (source) => (source === "./hook-client.ts" ? { id: "./hook-client.js", external: true } : null),
};
await build({
  input: "src/cli/hook-client.ts",
  platform: "node",
  transform: { target: "node20" },
  treeshake: { moduleSideEffects: false },
  output: { file: "dist/lib/hook-client.js", format: "cjs", strict: true, minify: true },
});
const { output } = await build({
  input: {
    kcode: "src/cli/kcode.ts",
    index: "src/index.ts",
    subagent: "src/runtime/subagent/child.ts",
    rehearsal: "src/kingdee/ksql/rehearsal/child.ts",
    rebuild: "src/kingdee/build/rebuild.ts",
    "sandbox-starter": "src/workspace/sandbox/windows-starter.ts",
  },
  platform: "node",
  external,
  moduleTypes: { ".md": "text" },
  transform: { target: "node20" },
  // Its default entry is UMD, whose requires a bundler cannot follow.
  resolve: { alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" } },
  // unpdf asks `import.meta.resolve` for optional font files, and does without them where it is missing.
  checks: { emptyImportMeta: false },
  plugins: [lazyTui, leanAcp, leanLibsql, leanOpenAi, leanPi, hookClientApart],
  output: {
    dir: "dist/lib",
    // Node starts CommonJS sooner: it needs no module loader, and does not touch every export of a built-in module.
    format: "cjs",
    strict: true,
    dynamicImportInCjs: false,
    minify: true,
    codeSplitting: { groups: Object.entries(TOGETHER).map(([name, test]) => ({ name, test })) },
  },
});
writeFileSync("dist/lib/package.json", '{ "type": "commonjs" }\n');
// Node cannot always tell a minified CommonJS file's exports, so `import` gets them spelt out.
const { exports } = output.find(({ fileName }) => fileName === "index.js");
writeFileSync("dist/lib/index.mjs", `import library from "./index.js";\nexport const { ${exports} } = library;\n`);
cpSync("node_modules/@earendil-works/pi-tui/native", "dist/native", { recursive: true });
// Without its character maps, PDF.js reads no text from a Chinese PDF whose font is not embedded.
cpSync("node_modules/pdfjs-dist/cmaps", "dist/cmaps", { recursive: true });
writeFileSync("dist/NOTICES.md", noticesFor(output));
chmodSync(manifest.bin.kcode, 0o755);
await build({
  input: "src/panel/page/main.ts",
  platform: "browser",
  output: { file: "dist/panel.js", format: "iife", minify: true },
});
