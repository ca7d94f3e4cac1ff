import fc from "fast-check";
import { expect, test } from "vitest";
import { advanceQueue, EMPTY_QUEUE } from "../../src/app/queue.ts";

/** Plays actions, numbering the inputs, and gives every state with the effects that led to it. */
function play(types) {
  let queue = EMPTY_QUEUE;
  let inputs = 0;
  return types.map((type) => {
    const before = queue;
    const change = advanceQueue(queue, { type, input: type === "submit" ? ++inputs : undefined });
    queue = change.queue;
    return { type, before, inputs, ...change };
  });
}

const effectsOf = (script) =>
  play(script.split(" ")).flatMap(({ effects }) => effects.map(({ type, input = "" }) => type + input));

test.each([
  ["interrupt", "exit"],
  ["submit submit finished", "start1 queued2 start2"],
  ["submit submit interrupt finished", "start1 queued2 abort1"],
  ["submit submit cancel cancel cancel finished", "start1 queued2 abort1"],
  ["submit cancel submit finished next", "start1 abort1 queued2 start2"],
  ["submit submit cancel finished drop", "start1 queued2 abort1 discard2"],
  ["submit submit cancel finished submit finished", "start1 queued2 abort1 start3"],
  ["submit cancel finished submit submit finished", "start1 abort1 start2 queued3 start3"],
  ["submit interrupt interrupt", "start1 abort1"],
  ["submit interrupt interrupt finished", "start1 abort1 exit"],
  ["submit submit quit finished", "start1 queued2 abort1 discard2 exit"],
  ["submit submit drain finished finished", "start1 queued2 start2 exit"],
  ["submit submit cancel drain finished", "start1 queued2 abort1 discard2 exit"],
])("%s gives %s", (script, effects) => {
  expect(effectsOf(script).join(" ")).toBe(effects);
});

const ACTIONS = [
  "submit",
  "submit",
  "submit",
  "finished",
  "finished",
  "cancel",
  "interrupt",
  "next",
  "drop",
  "quit",
  "drain",
];

test("no sequence loses, repeats or reorders an input, skips the cleanup, or sends while paused", () => {
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...ACTIONS), { maxLength: 40, size: "max" }), (types) => {
      const steps = play([...types, "quit", "finished"]);
      const all = steps.flatMap(({ effects }) => effects);
      const inputsOf = (...wanted) => all.filter(({ type }) => wanted.includes(type)).map(({ input }) => input);
      const ascending = (numbers) => numbers.toSorted((a, b) => a - b);

      expect(ascending(inputsOf("start", "discard"))).toEqual(
        Array.from({ length: steps.at(-1).inputs }, (_, i) => i + 1),
      );
      const fromQueue = inputsOf("start").filter((input) => inputsOf("queued").includes(input));
      expect(fromQueue).toEqual(ascending(fromQueue));
      expect(inputsOf("abort")).toEqual([...new Set(inputsOf("abort"))]);
      expect(inputsOf("exit")).toHaveLength(1);
      for (const { type, before, effects } of steps) {
        const movesOn = effects.some((effect) => ["start", "exit"].includes(effect.type));
        if (before.running && type !== "finished") expect(movesOn).toBe(false);
        const sendsWaiting = effects.some((effect) => effect.type === "start" && before.waiting.includes(effect.input));
        if (before.paused && type !== "next") expect(sendsWaiting).toBe(false);
      }
    }),
    { numRuns: 500 },
  );
});
