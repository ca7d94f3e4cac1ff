import { tenTimes, throughEach } from "../interfaces.ts";
import { workplace } from "../measure.ts";
import { generatePlugins } from "../plugins.ts";

export default async function usage() {
  return tenTimes("`kd_usage`, 30 files", await searchEveryWay(30), await searchEveryWay(300));
}

/** Only the Java files, seven in ten, use the field. */
function searchEveryWay(count) {
  const place = workplace(Object.fromEntries(generatePlugins(count)));
  const args = { field: "demo_qty0", product: "cangqiong" };
  return throughEach(place, { name: "kd_usage", args, shows: `in ${(count * 7) / 10} files` }, { rounds: 1 });
}
