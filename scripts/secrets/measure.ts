// npx tsx scripts/secrets/measure.ts [FOLDER…]
// With folders, it lists every mask in their text files, for a reader to tell the false ones from the true.
// With none, it gives the share that is masked of each set of made-up secrets.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join, relative } from "node:path";
import { createRedactor } from "../../src/core/redact.ts";
import { decodeText, MAX_FILE_BYTES } from "../../src/core/text.ts";
import { measureSamples } from "./samples.ts";

const folders = process.argv.slice(2);
for (const folder of folders) listMasks(folder);
if (folders.length === 0) {
  for (const name of ["tuning", "unseen"]) {
    const { total, missed } = measureSamples(new URL(`${name}.txt`, import.meta.url));
    for (const line of missed) console.log(`missed in ${line}`);
    console.log(`${name}: ${total - missed.length} of ${total} masked`);
  }
}

function listMasks(folder: string): void {
  const files = readTextFiles(folder);
  const redactor = createRedactor();
  // The worst case for masking by value is a conversation that has already read every file.
  for (const { path, text } of files) redactor.findSecrets(text, path);

  let lines = 0;
  let masks = 0;
  for (const { path, text } of files) {
    lines += text.trimEnd().split("\n").length;
    for (const { start, end } of redactor.findSecrets(text, path)) {
      const before = text.slice(Math.max(text.lastIndexOf("\n", start) + 1, start - 60), start).trimStart();
      console.log(`${path}: ${before}«${text.slice(start, Math.min(end, start + 60))}»`);
      masks++;
    }
  }
  console.log(`${folder}: ${masks} masks in ${lines} lines of ${files.length} files`);
}

function readTextFiles(folder: string): { path: string; text: string }[] {
  return readdirSync(folder, { recursive: true, withFileTypes: true }).flatMap((entry) => {
    const file = join(entry.parentPath, entry.name);
    const path = relative(folder, file);
    const isSkipped = /(?:^|[\\/])(?:\.git|\.svn|node_modules)[\\/]/.test(path);
    if (isSkipped || !entry.isFile() || statSync(file).size > MAX_FILE_BYTES) return [];
    const text = decodeText(readFileSync(file))?.text;
    return text ? [{ path, text }] : [];
  });
}
