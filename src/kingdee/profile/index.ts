import { joinPhrases, type Phrase, say } from "../../core/language.ts";
import type { Products, Profile } from "../../core/profile.ts";
import type { Project } from "../../core/project.ts";
import type { KingdeeModule } from "../module.ts";
import { getFamily, type Product } from "../product.ts";
import { listDemandedFacts } from "./demands.ts";
import { writeGuidance } from "./guidance.ts";
import { LABELS } from "./labels.ts";

const NAMES: { id: Product; title: Phrase; aliases: string[] }[] = [
  { id: "cangqiong", title: say("金蝶云·苍穹", "Kingdee Cosmic (Cangqiong)"), aliases: ["苍穹"] },
  { id: "xinghan", title: say("金蝶云·星瀚", "Kingdee Xinghan"), aliases: ["星瀚"] },
  { id: "flagship", title: say("金蝶云·星空旗舰版", "Kingdee Galaxy Flagship"), aliases: ["旗舰版", "星空旗舰版"] },
  {
    id: "enterprise",
    title: say("金蝶云·星空企业版", "Kingdee Galaxy Enterprise (K/3 Cloud)"),
    aliases: ["企业版", "星空企业版", "k3cloud"],
  },
];

const BUILD_OUTPUTS = {
  cosmic: ["bin/", "obj/", "build/", ".gradle/", ".vs/", "target/", "outputdir/"],
  enterprise: [
    "bin/",
    "obj/",
    "build/",
    ".gradle/",
    ".vs/",
    "packages/",
    "*.user",
    "*.suo",
    "*.kcode.csproj",
    "*.kcode.vbproj",
  ],
};

export function createProductProfiles(project: Project, subjects: readonly KingdeeModule[]): Omit<Products, "detect"> {
  const profiles = NAMES.map(
    (name): Profile => ({
      ...name,
      defaultMode: "normal",
      buildOutputs: BUILD_OUTPUTS[getFamily(name.id)],
      demands: listDemandedFacts,
      listMissing: async (run, signal) =>
        (await import("./missing-inputs.ts")).listMissingInputs(project, getFamily(name.id), run, signal),
      guidance: (run) => writeGuidance(getFamily(name.id), run),
      async check(run, signal) {
        if (run.phase === "discuss" || run.phase === "spec") return [];
        const found =
          run.phase === "plan" ? [] : await Promise.all(subjects.map((subject) => subject.check?.(run, signal) ?? []));
        const missing =
          run.mode === "normal"
            ? await (await import("./evidence.ts")).findMissingEvidence(project, getFamily(name.id), run, signal)
            : [];
        return [...found.flat(), ...missing];
      },
      async report(run) {
        const parts = await Promise.all(subjects.map((subject) => subject.report?.(run)));
        return parts.some(Boolean) ? joinPhrases(parts, "\n\n") : undefined;
      },
    }),
  );
  return { profiles, labels: LABELS, buildTool: "kd_build" };
}
