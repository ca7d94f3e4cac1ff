import type { Feature, Host } from "../core/feature.ts";
import type { Products, RunUnderCheck } from "../core/profile.ts";
import { getProperties } from "../core/schema.ts";
import { PRODUCTS } from "../core/settings/kingdee.ts";
import type { Tool } from "../core/tool.ts";
import { build } from "./build/index.ts";
import { check } from "./check/index.ts";
import { debug } from "./debug/index.ts";
import { detectFamily } from "./detect.ts";
import { knowledge } from "./knowledge/index.ts";
import { ksql } from "./ksql/index.ts";
import { metadata } from "./metadata/index.ts";
import { isSqlWork } from "./profile/demands.ts";
import { productProfiles } from "./profile/index.ts";
import { sdk } from "./sdk/index.ts";
import { type Family, familyOf, type Product, type SubjectContext, type Target } from "./subject.ts";
import { usage } from "./usage/index.ts";

const SUBJECTS = [check, usage, sdk, knowledge, build, debug, metadata, ksql];
const FOR_PEOPLE = ["format", "all", "dryRun", "compact", "subsystem", "baseObjectId"];

type Needs = Pick<Host, "project"> &
  Pick<SubjectContext, "searchLessons" | "writtenByModel"> & { currentRun(): Promise<RunUnderCheck | undefined> };

export function kingdee({
  project,
  currentRun,
  searchLessons,
  writtenByModel,
}: Needs): Feature & Products & { readRoots(wanted: string): Promise<string[]> } {
  let detected: Promise<Family | undefined> | undefined;

  async function target(given?: Product): Promise<Target> {
    const ofRun = given ?? (await currentRun())?.product;
    const product = PRODUCTS.find((id) => id === ofRun) ?? project.settings.kingdee?.product;
    if (product) return { product, family: familyOf(product) };
    detected ??= detectFamily(project.dir);
    const family = await detected;
    return { family, product: family === "enterprise" ? family : undefined };
  }

  const facts = async () => (await currentRun())?.facts ?? {};
  const subjects = SUBJECTS.map((subject) => subject({ project, target, facts, searchLessons, writtenByModel }));
  const tools = subjects.flatMap((subject) => subject.tools);

  return {
    ...productProfiles(project, subjects),
    guards: subjects.flatMap((subject) => subject.guards ?? []),
    readRoots: async (wanted) =>
      (await Promise.all(subjects.map((subject) => subject.readRoots?.(wanted) ?? []))).flat(),
    /** The model is offered only what the project's platform can use. */
    async tools(audience) {
      if (audience === "anyone") return tools;
      const { family, product } = await target();
      const run = await currentRun();
      // These are the first that such a run calls, so loading them on demand would only cost a request.
      const usual = [
        run && project.settings.kingdee?.server && "kd_enterprise_metadata",
        run && isSqlWork(run.requirement) && "kd_table",
      ];
      return tools
        .map((tool) => (usual.includes(tool.name) ? { ...tool, onDemand: undefined } : tool))
        .filter(({ name }) => family && !name.startsWith(family === "cosmic" ? "kd_enterprise_" : "kd_cosmic_"))
        .map((tool) => offered(tool, product ? [] : PRODUCTS.filter((id) => familyOf(id) === family)));
    },
    async detect(requirement) {
      const product = project.settings.kingdee?.product;
      if (product) return [product];
      detected ??= detectFamily(project.dir);
      return (await import("./profile/products.ts")).findCandidates(requirement, await detected);
    },
  };
}

/** Every request carries the schemas, so parameters of no use to the model are left out. A call may still give them. */
function offered(tool: Tool, undecided: Product[]): Tool {
  const { product, ...others } = getProperties(tool.parameters);
  const useful = Object.entries(others).filter(([name]) => !FOR_PEOPLE.includes(name));
  const choice = product && undecided.length > 0 ? { product: { enum: undecided } } : {};
  return { ...tool, parameters: { ...tool.parameters, properties: { ...Object.fromEntries(useful), ...choice } } };
}
