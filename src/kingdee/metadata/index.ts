import { bool, obj, opt, str } from "../../core/schema.ts";
import { defineTool, type Need } from "../../core/tool.ts";
import type { KingdeeContext, KingdeeModule } from "../module.ts";
import { PRODUCT_PARAMETER } from "../product.ts";

const TEXT = opt(str());
const FLAG = opt(bool());
const FILTERS = { fuzzy: TEXT, typeFilter: TEXT, sql: FLAG, op: FLAG, showDetail: FLAG, dryRun: FLAG };
const reads = (path: string | undefined): Need[] => (path ? [{ kind: "read", path }] : []);

/** Where names come from: metadata files, a running system, and table structures. */
export function createMetadataModule(context: KingdeeContext): KingdeeModule {
  const parse = defineTool({
    name: "kd_metadata_parse",
    description: "Real field keys, tables and plugins from FKERNELXML, fdata, .dym, query JSON, a zip or folder.",
    parameters: obj({
      path: str(),
      fid: TEXT,
      form: TEXT,
      name: TEXT,
      subsystem: TEXT,
      baseObjectId: TEXT,
      fuzzy: TEXT,
      dryRun: FLAG,
    }),
    effect: "read",
    needs: ({ path }) => reads(path),
    subject: ({ path }) => path,
    run: async (args, call) => (await import("./parse.ts")).parseMetadata(context, args, call),
  });
  const query = defineTool({
    name: "kd_cosmic_metadata",
    description: "A form's fields, by id or Chinese name. fuzzy: keywords; sql: columns; op: operations.",
    parameters: obj({
      product: PRODUCT_PARAMETER,
      form: str(),
      config: TEXT,
      ...FILTERS,
    }),
    effect: "read",
    needs: ({ config }) => reads(config),
    subject: ({ form }) => form,
    run: async (args, call) => (await import("../cosmic/query.ts")).queryMetadata(context, args, call),
  });
  const queryServer = defineTool({
    name: "kd_enterprise_metadata",
    description: "A form's fields from the Enterprise server, by id or Chinese name. fuzzy: keywords; sql: columns.",
    onDemand: "a form's fields, from the server",
    parameters: obj({ product: PRODUCT_PARAMETER, form: str(), ...FILTERS }),
    effect: "read",
    subject: ({ form }) => form,
    run: async (args, call) => (await import("../enterprise/query.ts")).queryEnterpriseMetadata(context, args, call),
  });
  const preflight = defineTool({
    name: "kd_cosmic_config",
    description: "Check ok-cosmic.json.",
    onDemand: "check ok-cosmic.json",
    parameters: obj({ product: PRODUCT_PARAMETER, config: TEXT, dryRun: FLAG }),
    effect: "read",
    needs: ({ config }) => reads(config),
    run: async (args) => (await import("../cosmic/preflight.ts")).checkCosmicConfig(context, args),
  });
  const table = defineTool({
    name: "kd_table",
    description: "Columns by table, form id or Chinese name. Only the user may import.",
    onDemand: "table columns",
    parameters: obj({ table: TEXT, product: PRODUCT_PARAMETER, import: TEXT }),
    effect: "read",
    needs: (args) => reads(args.import),
    subject: (args) => args.table ?? args.import ?? "",
    run: async (args, call) => (await import("../tables/answer.ts")).answerTable(context, args, call),
  });
  return {
    tools: [parse, query, queryServer, preflight, table],
    report: async (run) => (await import("./registration.ts")).reportRegistrations(context.project, run),
  };
}
