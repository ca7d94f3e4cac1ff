// Bundles the program and the library into dist/lib. Each dynamic import becomes a file that loads on first use.
//
// `--without NAME` leaves out one of the tricks for speed below. `npm run bench -- startup` uses that to measure each,
// and docs/architecture.md says how much one must earn.
import { chmodSync, cpSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { build } from "rolldown";
import { collectNotices } from "./notices.mjs";
import { hideEnvironment } from "./patches/hide-environment.mjs";
import { lazyTui } from "./patches/lazy-tui.mjs";
import { leanAcp } from "./patches/lean-acp.mjs";
import { leanSdks } from "./patches/lean-sdks.mjs";

const TRICKS = [
  "commonjs",
  "code-cache",
  "grouped-files",
  "hook-apart",
  "lean-sdks",
  "lean-acp",
  "lazy-tui",
  "convert-once",
];

const { without } = parseArgs({ options: { without: { type: "string" } } }).values;
if (without && !TRICKS.includes(without)) throw new Error(`--without takes one of: ${TRICKS.join(", ")}`);
const uses = (trick) => trick !== without;

const manifest = JSON.parse(readFileSync("package.json", "utf8"));

/** Dependencies are not bundled, but for this one, which is a dependency only for the published types. */
const BUNDLED_DEPENDENCIES = ["@earendil-works/pi-schema"];

/**
 * Every file costs about half a millisecond to load, so what a turn needs is gathered into a few. Each group takes
 * these modules and all that they import. A module goes into the first group that needs it.
 */
const GROUPS = {
  project: [
    "src/core/project.ts",
    "src/core/records.ts",
    "src/core/proxies.ts",
    "src/core/nearest.ts",
    "src/core/package.ts",
    "src/cli/signals.ts",
    "src/workspace/messages.ts",
    "src/workspace/platform.ts",
  ],
  app: ["src/cli/main.ts", "src/cli/run.ts", "src/cli/start.ts", "src/cli/tool.ts", "src/app/conversation.ts"],
  turn: ["src/runtime/steps.ts", "src/commands/context.ts", "src/commands/extensions.ts", "src/supervisor/own.ts"],
  chat: ["node_modules/@earendil-works/pi-ai/dist/api/openai-completions.js"],
};

/** A hook that finds the hook server needs only this module of src/cli, so it shares no file with the rest. */
const HOOK_MODULE = "hook-client";

// Node starts CommonJS sooner: it needs no module loader, and does not touch every export of a built-in module.
const format = uses("commonjs") ? "cjs" : "esm";
const NODE_BUILD = { platform: "node", transform: { target: "node20" } };

/** kd_check's grammars are copied from this package, so its licence goes into the notices too. */
const GRAMMARS = "node_modules/@vscode/tree-sitter-wasm";

rmSync("dist", { recursive: true, force: true });
const chunks = await bundleProgram();
if (uses("hook-apart")) await bundleHook();
await bundlePanelPage();
writeEntryFiles(chunks);
copyAssets();
writeFileSync("dist/NOTICES.md", collectNotices([...chunks, { moduleIds: [GRAMMARS] }]));

async function bundleProgram() {
  const { output } = await build({
    ...NODE_BUILD,
    input: {
      kcode: "src/cli/kcode.ts",
      index: "src/index.ts",
      subagent: "src/runtime/subagent/child.ts",
      rehearsal: "src/kingdee/ksql/rehearsal/child.ts",
      rebuild: "src/kingdee/build/rebuild.ts",
      "parser-thread": "src/kingdee/check/parser/thread.ts",
      "sandbox-starter": "src/workspace/sandbox/windows-starter.ts",
    },
    external: Object.keys(manifest.dependencies).filter((name) => !BUNDLED_DEPENDENCIES.includes(name)),
    moduleTypes: { ".md": "text" },
    // Its default entry is UMD, whose requires a bundler cannot follow.
    resolve: { alias: { "jsonc-parser": "jsonc-parser/lib/esm/main.js" } },
    // unpdf asks `import.meta.resolve` for optional font files, and does without them where it is missing.
    // web-tree-sitter's loader has an `eval` for grammars that embed JavaScript, and none of ours does.
    checks: { emptyImportMeta: false, eval: false },
    plugins: listPlugins(),
    output: {
      dir: "dist/lib",
      format,
      strict: true,
      dynamicImportInCjs: false,
      minify: true,
      codeSplitting: { groups: uses("grouped-files") ? listGroups() : [] },
    },
  });
  return output;
}

function listPlugins() {
  const leaveOutHook = {
    name: "leave out the hook",
    resolveId: (source) => (source === `./${HOOK_MODULE}.ts` ? { id: `./${HOOK_MODULE}.js`, external: true } : null),
  };
  const leaveOutCodeCache = {
    name: "leave out the code cache",
    load: { filter: { id: /code-cache\.ts$/ }, handler: () => "export function cacheCompiledCode() {}" },
  };
  const convertEveryTime = {
    name: "convert every message at every step",
    load: {
      filter: { id: /converted\.ts$/ },
      handler: () =>
        "export const skipConvertedMessages = (_, remaining) => ({ remaining, complete: (body) => body });",
    },
  };
  return [
    hideEnvironment,
    uses("lazy-tui") && lazyTui,
    uses("lean-acp") && leanAcp,
    uses("lean-sdks") && leanSdks,
    uses("hook-apart") && leaveOutHook,
    !uses("code-cache") && leaveOutCodeCache,
    !uses("convert-once") && convertEveryTime,
  ];
}

function listGroups() {
  return Object.entries(GROUPS).map(([name, paths]) => {
    const missing = paths.find((path) => !existsSync(path));
    if (missing) throw new Error(`${missing} has moved. Update GROUPS in scripts/build.mjs.`);
    return { name, test: (id) => paths.some((path) => id.replaceAll("\\", "/").endsWith(path)) };
  });
}

function bundleHook() {
  return build({
    ...NODE_BUILD,
    input: `src/cli/${HOOK_MODULE}.ts`,
    treeshake: { moduleSideEffects: false },
    output: { file: `dist/lib/${HOOK_MODULE}.js`, format, strict: true, minify: true },
  });
}

function bundlePanelPage() {
  return build({
    input: "src/panel/page/main.ts",
    platform: "browser",
    output: { file: "dist/panel.js", format: "iife", minify: true },
  });
}

function writeEntryFiles(chunks) {
  writeFileSync("dist/lib/package.json", `{ "type": "${format === "cjs" ? "commonjs" : "module"}" }\n`);
  chmodSync(manifest.bin.kcode, 0o755);

  // Node cannot always tell a minified CommonJS file's exports, so `import` gets them spelt out.
  const { exports } = chunks.find(({ fileName }) => fileName === "index.js");
  writeFileSync("dist/lib/index.mjs", `import library from "./index.js";\nexport const { ${exports} } = library;\n`);
}

function copyAssets() {
  cpSync("node_modules/@earendil-works/pi-tui/native", "dist/native", { recursive: true });
  // Without its character maps, PDF.js reads no text from a Chinese PDF whose font is not embedded.
  cpSync("node_modules/pdfjs-dist/cmaps", "dist/cmaps", { recursive: true });

  cpSync("node_modules/web-tree-sitter/web-tree-sitter.wasm", "dist/grammars/web-tree-sitter.wasm");
  for (const name of ["java", "c-sharp", "python", "typescript"]) {
    cpSync(`${GRAMMARS}/wasm/tree-sitter-${name}.wasm`, `dist/grammars/tree-sitter-${name}.wasm`);
  }
}
