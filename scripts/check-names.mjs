// One name has one meaning, and a function is named by what it does. Pass folders to see only their faults.
import { readdirSync, readFileSync } from "node:fs";
import { join, normalize } from "node:path";

const EXPORT = /^export (?:abstract |async )?(?:interface|type|class|function\*?|const) (\w+)/gm;
const NAME_ENDING_IN_OF = /(?:\b(?:function\*?|const|let) |^ +(?:async |readonly )?)(#?[a-z]\w*Of)\b(?=\??[ (<:])/gm;

/** Each feature's messages are `m`, and the library's documented `Command` is both a type and a value. */
const SHARED_NAMES = ["m", "Command"];

/** The words of JSON Schema, and a field that stored lessons have. */
const FIXED_NAMES = ["allOf", "anyOf", "oneOf", "twinOf"];

const files = readdirSync("src", { recursive: true })
  .filter((name) => name.endsWith(".ts"))
  .map((name) => join("src", name));

const folders = process.argv.slice(2).map(normalize);
const isWanted = (fault) => folders.length === 0 || folders.some((folder) => fault.includes(folder));

const faults = [...findRepeatedExports(), ...files.flatMap(findNamesEndingInOf)].filter(isWanted);
for (const fault of faults) console.error(fault);
process.exitCode = faults.length ? 1 : 0;

function findNames(file, pattern) {
  const matches = [...readFileSync(file, "utf8").matchAll(pattern)];
  return new Set(matches.map(([, name]) => name));
}

function findRepeatedExports() {
  const filesByName = new Map();
  for (const file of files) {
    for (const name of findNames(file, EXPORT)) filesByName.set(name, [...(filesByName.get(name) ?? []), file]);
  }
  return [...filesByName]
    .filter(([name, exporters]) => exporters.length > 1 && !SHARED_NAMES.includes(name))
    .map(([name, exporters]) => `${exporters.join(", ")}: each exports ${name}. Give each meaning its own name.`);
}

function findNamesEndingInOf(file) {
  return [...findNames(file, NAME_ENDING_IN_OF)]
    .filter((name) => !FIXED_NAMES.includes(name))
    .map((name) => `${file}: ${name} ends in "Of". Name a function by a verb and its object, such as findCallers.`);
}
