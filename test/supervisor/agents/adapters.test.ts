import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { ADAPTERS, findAdapter, readTranscript } from "../../../src/supervisor/agents/index.ts";
import { createSessionList } from "../../../src/supervisor/agents/sessions.ts";
import { createTail } from "../../../src/supervisor/agents/tail.ts";
import { scratch } from "../../support/folder.ts";
import { sandbox } from "../../support/kcode.ts";
import { SHAPES, session } from "./transcripts.ts";

const TOLD = [
  { type: "user", text: "修复构建" },
  { type: "step", step: { tool: "bash", input: "make", output: "Error: 找不到符号", failed: true } },
  { type: "step", step: { tool: "bash", input: "ls", output: "a.c", failed: false } },
  { type: "answer", text: "好了" },
  { type: "end" },
];
const converse = (name, box) => session(name, box).user("修复构建").fails().works("ls", "a.c").answer("好了");

async function drain(tail) {
  const all = [];
  for await (const happening of tail.readNew()) all.push(happening);
  return all;
}

describe.each(ADAPTERS)("$name", (adapter) => {
  test("its transcript tells the conversation once, wherever the writes are cut", async () => {
    const box = scratch();
    const bytes = readFileSync(converse(adapter.name, box).path);
    const cuts = fc.array(fc.nat(bytes.length), { maxLength: 6 });
    const property = fc.asyncProperty(cuts, async (points) => {
      box.write("growing", "");
      const tail = createTail(adapter.createReader(), box.at("growing"));
      const heard = [];
      let from = 0;
      for (const to of [...points.sort((a, b) => a - b), bytes.length]) {
        appendFileSync(box.at("growing"), bytes.subarray(from, to));
        heard.push(...(await drain(tail)));
        from = to;
      }
      expect([heard, tail.getOffset()]).toEqual([TOLD, bytes.length]);
    });
    await fc.assert(property, { numRuns: 15 });
  });

  test("its sessions are found with their folder and id", async () => {
    const box = scratch();
    const { path } = converse(adapter.name, box);
    session(adapter.name, { ...box, dir: box.root }, "two");
    const found = await createSessionList(adapter, box.env)(({ cwd }) => cwd === box.dir);
    expect(found).toMatchObject([{ path, id: expect.stringMatching(/^(session_)?one$/) }]);
  });

  test("a field of any other type is survived", () => {
    const shape = SHAPES[adapter.name];
    const records = [...shape.user("a"), ...shape.run("b", "c", true), ...shape.answer("d")];
    const property = fc.property(fc.nat(80), fc.jsonValue({ maxDepth: 2 }), (place, odd) => {
      let seen = 0;
      const changed = JSON.parse(JSON.stringify(records), (key, value) =>
        /\D/.test(key) && seen++ === place ? odd : value,
      );
      for (const { text = "", step = { output: "" } } of changed.flatMap(adapter.createReader()))
        expect([typeof text, typeof step.output]).toEqual(["string", "string"]);
    });
    fc.assert(property);
  });

  test("replay finds its loop, past a damaged line and a half-written one", async () => {
    const box = await sandbox();
    const made = session(adapter.name, box).user("go");
    appendFileSync(made.path, "not json\nnull\n");
    appendFileSync(made.fails(undefined, 3).path, '{"type":');
    const loops = (await box.kcode("replay", made.path, "--json")).events().filter(({ kind }) => kind === "loop");
    expect(loops).toMatchObject([{ step: 2, id: expect.stringMatching(/one$/) }]);
  });
});

const typed = (text) => [{ type: "user", text }];
const queued = (more) => ({ type: "attachment", attachment: { type: "queued_command", prompt: "记下来", ...more } });
const claudeSays = (content, more = {}) => ({ type: "user", message: { role: "user", content }, ...more });
const [event, seen] = ["event_msg", "response_item"].map((type) => (payload) => ({ type, payload }));
const PATCH = seen({ type: "custom_tool_call", call_id: "p", name: "apply_patch", input: "*** Begin Patch" });
const patched = (output) => seen({ type: "custom_tool_call_output", call_id: "p", output });
const MAKE = [
  seen({ type: "function_call", call_id: "m", name: "exec_command", arguments: '{"cmd": "make"}' }),
  seen({
    ...{ type: "function_call_output", call_id: "m" },
    output: "Chunk ID: 9ed573\nWall time: 0.1 seconds\nProcess exited with code 2\nOutput:\nError: 找不到符号",
  }),
];

test.each([
  ["claude", "a prompt typed while it works", [queued({ origin: { kind: "human" } })], typed("记下来")],
  [
    "claude",
    "other sessions' prompts",
    [queued({ origin: { kind: "peer" } }), claudeSays("a", { origin: { kind: "peer" } })],
    [],
  ],
  [
    "claude",
    "a prompt command",
    [
      claudeSays(
        "<command-message>fix</command-message>\n<command-name>/fix</command-name>\n<command-args>it</command-args>",
      ),
    ],
    typed("/fix it"),
  ],
  [
    "kimi",
    "a skill that the user calls",
    [
      {
        type: "turn.prompt",
        origin: { kind: "skill_activation", trigger: "user-slash", skillName: "fix", skillArgs: "it" },
      },
    ],
    typed("/fix it"),
  ],
  [
    "kimi",
    "a skill's text beside the prompt",
    [
      {
        type: "turn.prompt",
        input: ['User activated the skill "fix".', "/skill:fix"].map((text) => ({ type: "text", text })),
      },
    ],
    typed("/skill:fix"),
  ],
  [
    "pi",
    "a skill",
    SHAPES.pi.user('<skill name="fix" location="a">\nRemember this.\n</skill>\n\nit'),
    typed("/skill:fix it"),
  ],
  ["codex", "a legacy history", [event({ type: "user_message", message: "修复构建" }), ...MAKE], TOLD.slice(0, 2)],
  ["codex", "a paginated history's second telling", MAKE, []],
  [
    "codex",
    "a patch that does not apply",
    [PATCH, patched("apply_patch verification failed: no such lines")],
    [{ step: { tool: "edit", failed: true } }],
  ],
  [
    "codex",
    "a patch that does",
    [PATCH, event({ type: "item_completed", item: { type: "FileChange", id: "p" } }), patched("Success.")],
    [{ step: { tool: "edit", failed: false } }],
  ],
])("%s: %s", (name, _, records, told) =>
  expect(records.flatMap(findAdapter([name]).createReader())).toMatchObject(told),
);

test("a transcript that is rewritten is followed from its new end", async () => {
  const made = converse("pi", scratch());
  const tail = createTail(findAdapter(["pi"]).createReader(), made.path);
  await drain(tail);
  writeFileSync(made.path, "{}\n");
  expect(await drain(tail)).toEqual([]);
  made.user("again");
  expect(await drain(tail)).toEqual([{ type: "user", text: "again" }]);
});

test("other JSON Lines are no transcript", () => {
  expect(readTranscript("a.jsonl", '{"type":"user","name":"a"}\n')).toBeUndefined();
});

test.each([
  ["/opt/bin/kimi --yolo", "kimi"],
  ["npx -y @anthropic-ai/claude-code@latest", "claude"],
  ["env A=b/c Codex.cmd exec", "codex"],
  ["pip install pi", undefined],
])("%s starts %s", (line, name) => expect(findAdapter(line.split(" "))?.name).toBe(name));
