// Opens what the project has for the rules to use (its SDK and its metadata), and so decides which rules can run.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { Failure, toFailure } from "../../core/failure.ts";
import { joinPhrases, type Phrase } from "../../core/language.ts";
import type { Project } from "../../core/project.ts";
import type { UncheckedRule } from "../findings/report.ts";
import { openLookup } from "../metadata/lookup.ts";
import { LANGUAGES as SDK_LANGUAGES } from "../sdk/declaration.ts";
import type { ProgressContext } from "../sdk/files.ts";
import { openDeclarations, openSdk } from "../sdk/lookup.ts";
import { type CodeLanguage, getLanguageFamily } from "./languages.ts";
import { m } from "./messages.ts";
import { openConstants } from "./platform/constants.ts";
import { createFormFinder } from "./platform/forms.ts";
import { createSdkLookup } from "./platform/sdk-lookup.ts";
import type { CheckRule, RuleContext } from "./rule.ts";
import { RULES } from "./rules/index.ts";

/** The rules that can run on one language in this project, and what they run with. */
export interface RuleSet {
  rules: CheckRule[];
  context: RuleContext;
  /** The rules that lack an SDK or metadata, wholly or in part. */
  unchecked: UncheckedRule[];
}

export interface CheckOptions extends ProgressContext {
  /** The form of the plugins that are not registered on any. It must be in the catalogue. */
  form?: string;
  /** Text that may name such forms, namely the run's fact about its target form. */
  formHint?: string;
}

/** The databases that have been opened. The caller closes them, also after a failure. */
export type OpenDatabases = { close(): void }[];

/** Opens one rule set for each language among the files. */
export async function openRuleSets(
  files: readonly { language: CodeLanguage }[],
  project: Project,
  options: CheckOptions,
  opened: OpenDatabases,
): Promise<Map<CodeLanguage, RuleSet>> {
  const ruleSets = new Map<CodeLanguage, RuleSet>();
  for (const { language } of files) {
    if (!ruleSets.has(language)) ruleSets.set(language, await openRuleSet(language, project, options, opened));
  }
  return ruleSets;
}

async function openRuleSet(
  language: CodeLanguage,
  project: Project,
  options: CheckOptions,
  opened: OpenDatabases,
): Promise<RuleSet> {
  const metadata = await openMetadata(language, project, options, opened);
  const { sdk, problem } = await openProjectSdk(language, project, options, opened).catch((error): OpenedSdk => {
    // The rules that need no SDK can still run.
    options.signal.throwIfAborted();
    return { problem: joinPhrases([m.sdkFailed, toFailure(error, "damaged_state").text], " ") };
  });

  const needs = {
    sdk: { isMet: sdk !== undefined, problem },
    metadata: {
      isMet: metadata !== undefined,
      problem: metadata ? undefined : m.noMetadata[getLanguageFamily(language)],
    },
  };
  const rules: CheckRule[] = [];
  const unchecked: UncheckedRule[] = [];
  for (const rule of RULES.filter(({ examples }) => examples[language])) {
    const need = rule.needs && needs[rule.needs];
    if (!need || need.isMet) rules.push(rule);
    if (need?.problem) unchecked.push({ rule: rule.name, reason: need.problem, isPartial: need.isMet });
  }

  const context: RuleContext = {
    deployment: project.settings.kingdee?.deployment,
    existsBeside: (path, name) => existsSync(resolve(project.dir, path, "..", name)),
    sdk,
    ...metadata,
  };
  return { rules, context, unchecked };
}

/** Gives undefined if no form has been imported. */
async function openMetadata(
  language: CodeLanguage,
  project: Project,
  { form, formHint = "", signal }: CheckOptions,
  opened: OpenDatabases,
): Promise<Pick<RuleContext, "forms" | "schema" | "readConstant"> | undefined> {
  const lookup = await openLookup(project);
  opened.push(lookup);
  if (form && !lookup.form(form)) throw new Failure("not_found", m.unknownForm(form));
  if (lookup.search("", 1).length === 0) return undefined;

  const family = getLanguageFamily(language);
  const schema = await (await import("../tables/schema.ts")).openSchema(project, family);
  if (schema) opened.push(schema);

  const forms = createFormFinder(lookup, family, form ?? formHint);
  return { forms, schema, readConstant: await openConstants(project, language, signal) };
}

/** With both, the SDK could be read only in part. */
interface OpenedSdk {
  sdk?: RuleContext["sdk"];
  problem?: Phrase;
}

async function openProjectSdk(
  language: CodeLanguage,
  project: Project,
  { signal, progress }: ProgressContext,
  opened: OpenDatabases,
): Promise<OpenedSdk> {
  const { sdk, problems } =
    language === "kingscript"
      ? await openDeclarations(project, { signal, progress })
      : await openSdk(project, SDK_LANGUAGES[getLanguageFamily(language)], { signal, progress });
  const firstProblem = problems[0]?.message;
  if (!sdk) return { problem: joinPhrases([m.noSdk[language], firstProblem], " ") };

  opened.push(sdk);
  return {
    sdk: await createSdkLookup(sdk, language, project.dir, signal),
    problem: firstProblem && joinPhrases([m.partOfSdk, firstProblem], " "),
  };
}
