import iconv from "iconv-lite";
import { tenTimes, throughEach } from "../interfaces.ts";
import { atMost, figure, interleaved, KCODE, timed, workplace } from "../measure.ts";
import { generatePlugins } from "../plugins.ts";

const FILES = 1000;

/**
 * Reads, decodes and parses each file, one after another, and does nothing else. It uses the native build of the same
 * parser, which is faster than the WebAssembly build that kd_check uses.
 */
const PARSE_ONLY = `
const { readdirSync, readFileSync } = require("node:fs");
const load = require("node:module").createRequire(process.argv[1]);
const { parse, registerDynamicLanguage } = load("@ast-grep/napi");
const grammars = { ".java": "java", ".cs": "csharp", ".py": "python" };
registerDynamicLanguage(Object.fromEntries(Object.values(grammars).map((name) => [name, load("@ast-grep/lang-" + name)])));
const textOf = (bytes) => {
  if (require("node:buffer").isUtf8(bytes)) return bytes.toString();
  const { encoding } = load("jschardet").chardet.detect(bytes, { includeEncodings: ["utf-16", "gb18030"], noMatchEncoding: "gb18030" });
  return load("iconv-lite").decode(bytes, encoding);
};
for (const path of readdirSync(".", { recursive: true })) {
  const grammar = grammars[require("node:path").extname(path)];
  if (grammar) parse(grammar, textOf(readFileSync(path)));
}`;

/** KCODE_BENCH_CODE names a folder of real plugins to use in place of the generated ones. */
export default async function check() {
  const real = process.env.KCODE_BENCH_CODE;
  if (real) return race("real files", { ...workplace(), cwd: real });
  const files = generatePlugins(FILES);
  const inGbk = files.map(([path, text]) => [path, iconv.encode(text, "gbk")]);
  return [
    ...(await race("generated files", workplace(Object.fromEntries(files)), FILES)),
    ...(await race("generated files in GBK", workplace(Object.fromEntries(inGbk)), FILES)),
    await usage(workplace(Object.fromEntries(files))),
    ...tenTimes("`kd_check`, 100 files", await everyWay(files.slice(0, FILES / 10)), await everyWay(files)),
  ];
}

/** Seven files in ten use the field, so all of those are parsed. */
async function usage(place) {
  const { search } = await interleaved({
    async search() {
      const result = await timed([KCODE, "tool", "kd_usage", "field=demo_qty0", "product=cangqiong"], place);
      if (!result.stdout.includes(`in ${FILES * 0.7} files`)) throw new Error(result.stdout.slice(-500));
      return result;
    },
  });
  return atMost(`kd_usage on ${FILES} generated files`, search.ms / 1000, 2, " s");
}

function everyWay(files) {
  const call = { name: "kd_check", args: { path: "." }, shows: `Checked ${files.length} files` };
  return throughEach(workplace(Object.fromEntries(files)), call, { rounds: 1 });
}

async function race(what, place, expected = undefined) {
  const { checking, parsing } = await interleaved({
    async checking() {
      const { ms, stdout } = await timed([KCODE, "tool", "kd_check", "path=."], place, [0, 1]);
      const checked = Number(stdout.match(/^Checked (\d+) files/m)?.[1]);
      if (expected && checked !== expected) throw new Error(`Only ${checked} files were checked`);
      return { ms, checked };
    },
    parsing: () => timed(["-e", PARSE_ONLY, KCODE], place),
  });
  const detail = `${figure(checking.ms, " ms")} against ${figure(parsing.ms, " ms")}`;
  return [
    atMost(`kd_check on ${checking.checked} ${what}`, checking.ms / 1000, 5, " s"),
    atMost("The same against only parsing them", checking.ms / parsing.ms, 2.5, "×", detail),
  ];
}
