// The Kingdee feature. It joins the modules, works out the product, and chooses which tools the model is offered.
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
import { type Family, getFamily, listFamilyProducts, type Product, type TargetProduct } from "./product.ts";
import { isSqlWork } from "./profile/demands.ts";
import { createProductProfiles } from "./profile/index.ts";
import { createSdkModule } from "./sdk/index.ts";
import { createUsageModule } from "./usage/index.ts";

const MODULE_FACTORIES = [
  createCheckModule,
  createUsageModule,
  createSdkModule,
  createKnowledgeModule,
  createBuildModule,
  createDebugModule,
  createMetadataModule,
  createKsqlModule,
];

/** Every request carries the tools' schemas, so the model is not told of these. A call may still give them. */
const PARAMETERS_FOR_PEOPLE = ["format", "all", "dryRun", "compact", "subsystem", "baseObjectId"];

const OTHER_FAMILY_PREFIX: Record<Family, string> = { cosmic: "kd_enterprise_", enterprise: "kd_cosmic_" };

interface Dependencies extends Pick<Host, "project">, Pick<KingdeeContext, "searchLessons" | "writtenByModel"> {
  currentRun(): Promise<RunUnderCheck | undefined>;
}

type KingdeeFeature = Feature & Products & { readRoots(wanted: string): Promise<string[]> };

export function kingdee({ project, currentRun, searchLessons, writtenByModel }: Dependencies): KingdeeFeature {
  let detectedFamily: Promise<Family | undefined> | undefined;

  function detectFamilyOnce(): Promise<Family | undefined> {
    detectedFamily ??= detectFamily(project.dir);
    return detectedFamily;
  }

  async function target(given?: Product): Promise<TargetProduct> {
    const named = given ?? (await currentRun())?.product;
    const product = PRODUCTS.find((id) => id === named) ?? project.settings.kingdee?.product;
    if (product) return { product, family: getFamily(product) };

    const family = await detectFamilyOnce();
    return { family, product: family === "enterprise" ? family : undefined };
  }

  const facts = async () => (await currentRun())?.facts ?? {};
  const context = { project, target, facts, searchLessons, writtenByModel };
  const modules = MODULE_FACTORIES.map((createModule) => createModule(context));
  const tools = modules.flatMap((module) => module.tools);

  /** The model is offered only what the project's platform can use. */
  async function listToolsForModel(): Promise<Tool[]> {
    const { family, product } = await target();
    if (!family) return [];

    const run = await currentRun();
    const neededFirst = run ? listToolsNeededFirst(run, project) : [];
    const productChoices = product ? [] : listFamilyProducts(family);
    return tools
      .filter(({ name }) => !name.startsWith(OTHER_FAMILY_PREFIX[family]))
      .map((tool) => (neededFirst.includes(tool.name) ? { ...tool, onDemand: undefined } : tool))
      .map((tool) => trimParameters(tool, productChoices));
  }

  return {
    ...createProductProfiles(project, modules),
    guards: modules.flatMap((module) => module.guards ?? []),
    tools: async (audience) => (audience === "anyone" ? tools : listToolsForModel()),

    async readRoots(wanted) {
      const roots = await Promise.all(modules.map((module) => module.readRoots?.(wanted) ?? []));
      return roots.flat();
    },

    async detect(requirement) {
      const product = project.settings.kingdee?.product;
      if (product) return [product];

      const family = await detectFamilyOnce();
      const { findCandidateProducts } = await import("./profile/products.ts");
      return findCandidateProducts(requirement, family);
    },
  };
}

/** The run will start by calling these, so loading them on demand would only cost a request. */
function listToolsNeededFirst(run: RunUnderCheck, { settings }: Host["project"]): string[] {
  const names: string[] = [];
  if (settings.kingdee?.server) names.push("kd_enterprise_metadata");
  if (isSqlWork(run.requirement)) names.push("kd_table");
  return names;
}

/** Leaves out what the model has no use for. `product` stays only where there is still a choice of product. */
function trimParameters(tool: Tool, productChoices: Product[]): Tool {
  const { product, ...others } = getProperties(tool.parameters);
  const useful = Object.entries(others).filter(([name]) => !PARAMETERS_FOR_PEOPLE.includes(name));

  const properties: Record<string, unknown> = Object.fromEntries(useful);
  if (product && productChoices.length > 0) properties.product = { enum: productChoices };
  return { ...tool, parameters: { ...tool.parameters, properties } };
}
