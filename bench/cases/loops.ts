// A turn in which every output has a line in common, so that the rules keep suspecting a loop and the side model is asked.
import { scriptedModel, use } from "../../test/support/model.ts";
import { atMost, figure, KCODE, timed, workplace } from "../measure.ts";

const STEPS = 20;

export default async function () {
  const usual = await runTurn(STEPS);
  const long = await runTurn(10 * STEPS);
  const what = `${10 * STEPS} steps that look like a loop, against ${STEPS}`;
  return [
    atMost(`${what}: time`, long.ms / usual.ms, 10, "×", `${figure(long.ms)} ms, from ${figure(usual.ms)}`),
    atMost(
      `${what}: questions`,
      long.questions / usual.questions,
      10,
      "×",
      `${long.questions}, from ${usual.questions}`,
    ),
  ];
}

async function runTurn(steps) {
  const [model, side] = await Promise.all([scriptedModel({ record: false }), scriptedModel()]);
  const place = workplace();
  const settings = {
    limits: { maxModelCalls: steps + 1 },
    supervisor: { scan: { enabled: false }, frustration: false },
  };
  place.write("../home/kcode.jsonc", JSON.stringify(settings));
  Object.assign(place.env, {
    KCODE_MODEL: "scripted",
    KCODE_BASE_URL: model.url,
    KCODE_SIDE_MODEL: "side",
    KCODE_SIDE_BASE_URL: side.url,
  });
  for (let step = 0; step < steps; step++) {
    model.reply(use("bash", { command: `echo The simulator, version 3.8; echo ${step}` }));
    side.reply('{"loop": false}');
  }

  try {
    const { ms } = await timed([KCODE, "run", "--allow", "shell", "go"], place);
    if (side.requests.length === 0) throw new Error("The side model was not asked");
    return { ms, questions: side.requests.length };
  } finally {
    model.close();
    side.close();
  }
}
