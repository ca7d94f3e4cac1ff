import { openProject } from "../../src/core/project.ts";
import { validateRecord } from "../../src/lessons/lesson.ts";
import { openLessons } from "../../src/lessons/store.ts";
import { createDetector } from "../../src/supervisor/detect/detector.ts";
import { atMost, figure, workplace } from "../measure.ts";
import { seeded } from "../prose.ts";

const LESSONS = 100_000;

export default async function () {
  return [...detection(), ...(await lessons())];
}

function detection() {
  const log = (lines) =>
    Array.from({ length: lines }, (_, n) => `[ERROR] 12:00:0${n % 10} src/A${n}.java:[${n},7] cannot find symbol`).join(
      "\n",
    );
  const stepsWith = (output) => (n) =>
    [
      { tool: "read", input: `read src/A${n}.java`, output, failed: false },
      { tool: "edit", input: ["edit", `src/A${n}.java`, output].join(" "), output: "Edited.", failed: false },
      { tool: "bash", input: `mvn -q test -Dtest=T${n % 97}`, output, failed: n % 2 === 0 },
    ][n % 3];
  const perStep = (detector, stepAt, from, count) => {
    const steps = Array.from({ length: count }, (_, n) => stepAt(from + n));
    const began = performance.now();
    for (const step of steps) detector.see({ type: "step", step });
    return (performance.now() - began) / count;
  };
  const usual = stepsWith(log(60));
  perStep(createDetector(), usual, 0, 1000);
  const detector = createDetector();
  const blocks = Array.from({ length: 40 }, (_, block) => perStep(detector, usual, block * 500, 500));
  const [early, late] = [Math.min(...blocks.slice(0, 5)), Math.min(...blocks.slice(-5))];
  return [
    atMost("Detection, a step with 4 KB of output", late, 1, " ms"),
    atMost("Detection, a step with 10 MB of output", perStep(detector, stepsWith(log(160_000)), 0, 30), 1, " ms"),
    atMost("Detection at step 20,000, against the first steps", late / early, 1.25, "×"),
  ];
}

/** English-like and Chinese text whose words are as unevenly common as real ones: the first is in most lessons. */
function writer() {
  const random = seeded();
  const letters = (count, first, range) =>
    Array.from({ length: count }, () => String.fromCharCode(first + random() * range)).join("");
  const vocabularies = [
    Array.from({ length: 30_000 }, () => letters(3 + Math.floor(random() * 8), 97, 26)),
    Array.from({ length: 30_000 }, () => letters(2, 0x4e00, 2500)),
  ];
  const text = (chinese, count) =>
    Array.from({ length: count }, () => vocabularies[chinese][Math.floor(30_000 ** random()) - 1]).join(
      chinese ? "" : " ",
    );
  const lesson = (n) => ({ title: text(n % 2, 7), problem: text(n % 2, 16), fix: text(n % 2, 20) });
  return { vocabularies, text, lesson };
}

async function lessons() {
  const { cwd, env } = workplace();
  const project = await openProject(cwd, env);
  const store = await openLessons(project, console.error);
  const { vocabularies, text, lesson } = writer();
  const drafts = Array.from({ length: LESSONS + 100 }, (_, n) => lesson(n));
  const began = performance.now();
  const { length: stored } = await store.import(
    drafts.map((draft) => validateRecord(draft, project.redactor)),
    { confirmed: true },
  );
  const importSeconds = (performance.now() - began) / 1000;
  if (stored < LESSONS) throw new Error(`Only ${stored} lessons were stored`);

  /** The 95th of 100 times. */
  async function slow(work) {
    const times = [];
    for (let n = 0; n < 100; n++) {
      const start = performance.now();
      await work(n, drafts[n * 997]);
      times.push(performance.now() - start);
    }
    return times.sort((a, b) => a - b)[94];
  }

  const search = (words) => store.search(words, { scope: "project" });
  let missed = 0;
  const rows = [
    atMost(
      "Search of 100,000 lessons, three words (95th percentile)",
      await slow((n) => search(text(n % 2, 3))),
      20,
      " ms",
    ),
    atMost(
      "The same, the three commonest words",
      await slow((n) => search(vocabularies[n % 2].slice(0, 3).join(" "))),
      20,
      " ms",
    ),
    atMost(
      "Recall among them, for an error of 16 words",
      await slow((_, { problem }) => store.recall(problem, [problem])),
      20,
      " ms",
    ),
  ];
  const check = await slow(async (n, { problem, fix }) => {
    const reworded = `${problem.slice(0, problem.length * 0.8)}${text(n % 2, 1)}`;
    if ((await store.add({ ...lesson(n), problem: reworded, fix }, { origin: "manual" })).added) missed++;
  });
  await store.close();
  return [
    ...rows,
    atMost("Near-duplicate check among them", check, 20, " ms", `${100 - missed} of 100 found`),
    atMost("Import of those lessons", importSeconds, 60, " s", `${figure(stored / importSeconds)} a second`),
  ];
}
