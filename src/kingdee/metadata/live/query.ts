import { basename } from "node:path";
import { Failure } from "../../../core/failure.ts";
import { joinPhrases, localize, type Phrase } from "../../../core/language.ts";
import type { ToolContext, ToolResult } from "../../../core/tool.ts";
import { listFiles } from "../../../workspace/ripgrep.ts";
import type { KingdeeContext } from "../../module.ts";
import { createDataSourceEvidence } from "../evidence.ts";
import { type Filters, filterFields, splitKeywords } from "../filter.ts";
import { formatFormTitle, formToJson } from "../form.ts";
import { m as metadata } from "../messages.ts";
import { describeForm, OVERVIEW_FIELDS } from "../show.ts";
import { type FormSearchResult, findForm } from "./find.ts";
import { m } from "./messages.ts";
import type { LiveSources } from "./source.ts";

export interface QueryArguments extends Filters {
  form: string;
  sql?: boolean;
  op?: boolean;
  showDetail?: boolean;
  dryRun?: boolean;
}

const MOST_FORMS = 20;
/** Whoever names this many keywords is about to write code for those fields. */
const KEYWORDS_FOR_DETAIL = 3;

/** Finds, shows and gives as evidence the forms that are named, for either platform. */
export async function queryForms(
  context: KingdeeContext,
  sources: LiveSources,
  args: QueryArguments,
  call: ToolContext,
): Promise<ToolResult> {
  const { project } = context;
  const names = [...new Set(args.form.split(/[,，]/).map((name) => name.trim()))].filter(Boolean);
  if (!names.length || names.length > MOST_FORMS) throw new Failure("invalid_call", m.nameForms(MOST_FORMS));
  if (args.dryRun) {
    const requests = sources.live.flatMap((source) => names.map(source.request));
    return { text: joinPhrases([m.wouldAsk, sources.obstacle?.text, ...requests, m.catalogue([])]) };
  }

  const results: FormSearchResult[] = [];
  for (const name of names) results.push(await findForm(project, sources, name, call.signal));
  const forms = results.flatMap((result) => ("form" in result ? result.form : []));
  const unsettled = results.flatMap((result) => ("candidates" in result ? result : []));

  // A source that is down fails in the same way for each name.
  const allFailures = results.flatMap((result) => result.failures);
  const failures = [...new Map(allFailures.map((failure) => [failure.message, failure])).values()];
  const notices: Phrase[] = failures.map(({ text }) => text);
  const foundNothing = forms.length === 0 && unsettled.every(({ candidates }) => candidates.length === 0);
  if (failures[0] && foundNothing) {
    throw new Failure(failures[0].reason, joinPhrases(notices));
  }
  const changed = [...new Set(results.flatMap((result) => ("form" in result ? result.changed : [])))];
  if (changed.length) notices.push(metadata.sourcesChanged(changed));

  const shown = new Map(forms.map((form) => [form, filterFields(form.fields, args)]));
  const asksForAll = call.origin !== "model" && (args.fuzzy || args.typeFilter || args.showDetail);
  const view = {
    sql: Boolean(args.sql),
    operations: Boolean(args.op),
    detail: args.showDetail ?? splitKeywords(args.fuzzy).length >= KEYWORDS_FOR_DETAIL,
    most: asksForAll ? undefined : OVERVIEW_FIELDS,
  };

  // The project may hold the form's export, which nobody has parsed yet.
  const isUnknownEverywhere = sources.live.length === 0 && unsettled.some(({ candidates }) => candidates.length === 0);
  const exports = isUnknownEverywhere
    ? await listFiles(project.dir, { signal: call.signal, extensions: [".dym"] })
    : [];
  const parts = results.map((result) =>
    "form" in result
      ? joinPhrases([describeForm(result.form, { ...view, fields: shown.get(result.form) ?? [] }), m.from(result.from)])
      : describeCandidates(result, sources, exports),
  );
  const result = {
    text: joinPhrases([...notices, ...parts], "\n\n"),
    summary: forms.map(formatFormTitle).join(", ") || undefined,
    failed: unsettled.length > 0,
    data: {
      forms: [...shown].map(([form, fields]) => formToJson({ ...form, fields })),
      unresolved: unsettled.map(({ name, candidates }) => ({ name, candidates })),
      notices: notices.map((notice) => localize(notice, project.language)),
    },
  };
  if (unsettled.length || changed.length) return result;

  const content = `${JSON.stringify({ forms: forms.map(formToJson) }, undefined, 2)}\n`;
  const known = await context.facts();
  return {
    ...result,
    evidence: createDataSourceEvidence(forms, { file: `${sources.family}-metadata.json`, content, known }),
  };
}

function describeCandidates(
  { name, candidates }: Extract<FormSearchResult, { candidates: unknown }>,
  { live, howToConnect }: LiveSources,
  exports: readonly string[],
): Phrase {
  const exported = exports.find((path) => basename(path).toLowerCase() === `${name}.dym`.toLowerCase());
  if (exported && !candidates.length) return m.notParsedYet(name, exported);
  if (!candidates.length) return joinPhrases([m.noSuchForm(name), live.length === 0 && howToConnect], " ");
  const listed = candidates.map(
    ({ formId, formName }) => `  ${formatFormTitle({ id: formId, formId, name: formName })}`,
  );
  return joinPhrases([m.chooseAmong(name), ...listed]);
}
