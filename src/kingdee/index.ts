import type { Feature, Host } from "../core/feature.ts";
import type { Products, RunUnderCheck } from "../core/profile.ts";
import { getProperties } from "../core/schema.ts";
import { PRODUCTS } from "../core/settings/kingdee.ts";
import type { Tool } from "../core/tool.ts";
import { createBuildModule } from "./build/index.ts";
import { createCheckModule } from "./check/index.ts";
import { createDebugModule } from "./debug/index.ts";
import { detectFamily } from "./detect.ts";
import { createKnowledgeModule } from "./knowledge/index.ts";
import { createKsqlModule } from "./ksql/index.ts";
import { createMetadataModule } from "./metadata/index.ts";
import type { KingdeeContext } from "./module.ts";
import { type Family, getFamily, type Product, type TargetProduct } from "./product.ts";
import { isSqlWork } from "./profile/demands.ts";
import { createProductProfiles } from "./profile/index.ts";
import { createSdkModule } from "./sdk/index.ts";
import { createUsageModule } from "./usage/index.ts";

const SUBJECTS = [
  createCheckModule,
  createUsageModule,
  createSdkModule,
  createKnowledgeModule,
  createBuildModule,
  createDebugModule,
  createMetadataModule,
  createKsqlModule,
];
const FOR_PEOPLE = ["format", "all", "dryRun", "compact", "subsystem", "baseObjectId"];

type Needs = Pick<Host, "project"> &
  Pick<KingdeeContext, "searchLessons" | "writtenByModel"> & { currentRun(): Promise<RunUnderCheck | undefined> };

export function kingdee({
  project,
  currentRun,
  searchLessons,
  writtenByModel,
}: Needs): Feature & Products & { readRoots(wanted: string): Promise<string[]> } {
  let detected: Promise<Family | undefined> | undefined;

  async function target(given?: Product): Promise<TargetProduct> {
    const ofRun = given ?? (await currentRun())?.product;
    const product = PRODUCTS.find((id) => id === ofRun) ?? project.settings.kingdee?.product;
    if (product) return { product, family: getFamily(product) };
    detected ??= detectFamily(project.dir);
    const family = await detected;
    return { family, product: family === "enterprise" ? family : undefined };
  }

  const facts = async () => (await currentRun())?.facts ?? {};
  const subjects = SUBJECTS.map((subject) => subject({ project, target, facts, searchLessons, writtenByModel }));
  const tools = subjects.flatMap((subject) => subject.tools);

  return {
    ...createProductProfiles(project, subjects),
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
        .map((tool) => offered(tool, product ? [] : PRODUCTS.filter((id) => getFamily(id) === family)));
    },
    async detect(requirement) {
      const product = project.settings.kingdee?.product;
      if (product) return [product];
      detected ??= detectFamily(project.dir);
      return (await import("./profile/products.ts")).findCandidateProducts(requirement, await detected);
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
