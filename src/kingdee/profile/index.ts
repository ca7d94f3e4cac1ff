// A profile is all that the workflow knows of a product: its names, the facts that it needs, and its gates.
import { joinPhrases, type Phrase, say } from "../../core/language.ts";
import type { Blocker, Products, Profile, RunUnderCheck } from "../../core/profile.ts";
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

export function createProductProfiles(project: Project, modules: readonly KingdeeModule[]): Omit<Products, "detect"> {
  const profiles = NAMES.map((names) => createProfile(names, project, modules));
  return { profiles, labels: LABELS, buildTool: "kd_build" };
}

function createProfile(names: (typeof NAMES)[number], project: Project, modules: readonly KingdeeModule[]): Profile {
  const family = getFamily(names.id);

  async function findBlockers(run: RunUnderCheck, signal: AbortSignal): Promise<Blocker[]> {
    if (run.phase === "discuss" || run.phase === "spec") return [];

    const blockers: Blocker[] = [];
    const mayHaveChanges = run.phase !== "plan";
    if (mayHaveChanges) {
      const found = await Promise.all(modules.map((module) => module.check?.(run, signal) ?? []));
      blockers.push(...found.flat());
    }
    if (run.mode === "normal") {
      const { findMissingEvidence } = await import("./evidence.ts");
      blockers.push(...(await findMissingEvidence(project, family, run, signal)));
    }
    return blockers;
  }

  return {
    ...names,
    defaultMode: "normal",
    buildOutputs: BUILD_OUTPUTS[family],
    demands: listDemandedFacts,
    guidance: (run) => writeGuidance(family, run),
    check: findBlockers,

    async listMissing(run, signal) {
      const { listMissingInputs } = await import("./missing-inputs.ts");
      return listMissingInputs(project, family, run, signal);
    },

    async report(run) {
      const parts = await Promise.all(modules.map((module) => module.report?.(run)));
      return parts.some(Boolean) ? joinPhrases(parts, "\n\n") : undefined;
    },
  };
}
