import { localize } from "../../../src/core/language.ts";
import { createKsqlModule } from "../../../src/kingdee/ksql/index.ts";
import { createMetadataModule } from "../../../src/kingdee/metadata/index.ts";
import { getFamily } from "../../../src/kingdee/product.ts";
import { scratch } from "../../support/folder.ts";

/** The data tools in this process, for tests that look at evidence or try many inputs. */
export async function workbench(files = {}, { facts = {}, settings = undefined } = {}) {
  const folder = scratch(files, { settings });
  const project = await folder.open();
  const target = async (product) => ({ product, family: product && getFamily(product) });
  const context = {
    project,
    target,
    facts: async () => facts,
    searchLessons: async () => [],
    writtenByModel: async () => [],
  };
  const subjects = { metadata: createMetadataModule(context), ksql: createKsqlModule(context) };
  const tools = Object.values(subjects).flatMap((subject) => subject.tools);

  async function call(name, args = {}, origin = "user") {
    const caller = { origin, signal: new AbortController().signal, progress() {} };
    const result = await tools.find((tool) => tool.name === name).run(args, caller);
    return { ...result, ...result.data, text: localize(result.text, "en") };
  }

  const parse = (path, args = {}, origin = "user") => call("kd_metadata_parse", { path, ...args }, origin);
  /** A run that has changed these files, given as `path: [before, after]`. */
  const runWith = (changes) => ({
    facts,
    planned: Object.keys(changes),
    changes: async () => Object.entries(changes).map(([path, [before, after]]) => ({ path, before, after })),
  });
  return { ...folder, project, subjects, call, parse, runWith };
}

export const placesOf = (form) =>
  Object.fromEntries(form.fields.map(({ key, table, column }) => [key, `${table}.${column}`]));
