import { scriptedModel } from "../../test/support/model.ts";
import { timeEditor } from "../editor.ts";
import { atMost, figure, interleaved, KCODE, timed, workplace } from "../measure.ts";

export default async function () {
  const model = await scriptedModel({ record: false });
  const place = workplace();
  Object.assign(place.env, { KCODE_MODEL: "scripted", KCODE_BASE_URL: model.url, KCODE_API_KEY: "benchmark-key" });
  const { acp, run } = await interleaved(
    {
      acp: () => timeEditor(place),
      run: () => timed([KCODE, "run", "hello"], place),
    },
    21,
  );
  const withAnswer = (pieces) => () => {
    model.reply({ text: Array(pieces).fill("订单 total ") });
    return timeEditor(place);
  };
  const { usual, long } = await interleaved({ usual: withAnswer(2000), long: withAnswer(20_000) }, 1);
  model.close();

  const againstRun = (what, ms) =>
    atMost(`ACP: ${what}, against kcode run`, ms / run.ms, 1.2, "×", `${figure(ms)} ms, ${figure(run.ms)} ms`);
  return [
    atMost("ACP: from the start to the answer to initialize", acp.initialize, 150, " ms"),
    againstRun("a new session and its first turn", acp.turn),
    againstRun("the same with the start and the exit", acp.whole),
    atMost(
      "ACP: an answer in 20,000 pieces, against 2,000",
      long.turn / usual.turn,
      10,
      "×",
      `${figure(long.turn)} ms`,
    ),
  ];
}
