import { tenTimes, throughEach } from "../interfaces.ts";
import { workplace } from "../measure.ts";
import { generateScripts } from "../plugins.ts";

export default async function kingscript() {
  return tenTimes("`kd_check`, 30 KingScript files", await checkEveryWay(30), await checkEveryWay(300));
}

function checkEveryWay(count) {
  const place = workplace(Object.fromEntries(generateScripts(count)));
  return throughEach(place, { name: "kd_check", args: { path: "." }, shows: `Checked ${count} files` }, { rounds: 1 });
}
