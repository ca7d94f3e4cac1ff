// A team's instructions, permission rules and hooks, at a usual size and at ten times that, through each interface.

import { tenTimes, throughEach } from "../interfaces.ts";
import { KCODE, timed, workplace } from "../measure.ts";

const repeat = (count, make) => Array.from({ length: count }, (_, n) => make(n));

export default async function () {
  return [
    ...(await compare("300 files of instructions", 30, withInstructions)),
    ...(await compare("A search of 1,000 files under 1,000 permission rules", 100, withRules)),
    ...(await compare("A tool call with 200 hooks, of which two match", 20, withHooks)),
  ];
}

async function compare(what, usualSize, prepare) {
  const results = [];
  for (const size of [usualSize, 10 * usualSize]) {
    const { files, call } = prepare(size);
    const place = workplace({ "src/note.txt": "one small note\n", ...files });
    await timed([KCODE, "trust"], place);
    results.push(await throughEach(place, call, { rounds: 1 }));
  }
  return tenTimes(what, ...results);
}

const READ = { name: "read", args: { path: "src/note.txt" }, shows: "small note" };

/** Half of them are for certain paths only. */
function withInstructions(count) {
  const rule = (n) => `${n % 2 ? `---\npaths: src/m${n}/**\n---\n` : ""}Rule ${n}: keep the field keys as they are.\n`;
  return { files: Object.fromEntries(repeat(count, (n) => [`.claude/rules/r${n}.md`, rule(n)])), call: READ };
}

/** Each file that the search finds is held against the rules. */
function withRules(count) {
  const deny = repeat(count, (n) => (n % 2 ? `Read(./customers${n}/**)` : `Bash(deploy${n}:*)`));
  const sources = Object.fromEntries(repeat(1000, (n) => [`src/m${n % 50}/f${n}.txt`, "order\n"]));
  return {
    files: { ...sources, ".claude/settings.json": JSON.stringify({ permissions: { deny } }) },
    call: { name: "grep", args: { pattern: "order", namesOnly: true }, shows: "src/m" },
  };
}

function withHooks(count) {
  const group = (n) => ({
    matcher: n < 2 ? "Read" : `mcp__s${n}__.*`,
    hooks: [{ type: "command", command: `: ${n}` }],
  });
  return {
    files: { ".claude/settings.json": JSON.stringify({ hooks: { PreToolUse: repeat(count, group) } }) },
    call: READ,
  };
}
