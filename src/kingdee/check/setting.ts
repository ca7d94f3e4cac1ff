import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { Failure, toFailure } from "../../core/failure.ts";
import { joinPhrases, type Phrase } from "../../core/language.ts";
import type { Project } from "../../core/project.ts";
import type { UncheckedRule } from "../findings/report.ts";
import { type Lookup, openLookup } from "../metadata/lookup.ts";
import { LANGUAGES as SDK_LANGUAGES } from "../sdk/declaration.ts";
import type { Effort } from "../sdk/files.ts";
import { openDeclarations, openSdk } from "../sdk/lookup.ts";
import { type CodeLanguage, familyOfLanguage } from "./languages.ts";
import { m } from "./messages.ts";
import { openConstants } from "./platform/constants.ts";
import { createFormFinder } from "./platform/forms.ts";
import { openLibrary } from "./platform/library.ts";
import type { CheckRule, RuleContext } from "./rule.ts";
import { RULES } from "./rules/index.ts";

/** What the project has for one language's rules to use, and so which of them can run. */
export interface Setting {
  rules: CheckRule[];
  context: RuleContext;
  unchecked: UncheckedRule[];
}

export interface Request extends Effort {
  /** The form of the plugins that are not registered on any. It must be in the catalogue. */
  form?: string;
  /** Text that may name such forms: the run's fact. */
  formHint?: string;
}

/** One for each language among the files. What must be closed afterwards is added to `opened`. */
export async function openSettings(
  files: readonly { language: CodeLanguage }[],
  project: Project,
  request: Request,
  opened: { close(): void }[],
): Promise<Map<CodeLanguage, Setting>> {
  const settings = new Map<CodeLanguage, Setting>();
  for (const { language } of files) {
    if (!settings.has(language)) settings.set(language, await openSetting(language, project, request, opened));
  }
  return settings;
}

async function openSetting(
  language: CodeLanguage,
  project: Project,
  request: Request,
  opened: { close(): void }[],
): Promise<Setting> {
  const lookup = await openLookup(project);
  opened.push(lookup);
  const forms = formsFor(lookup, language, request);
  const schema = forms && (await (await import("../tables/schema.ts")).openSchema(project, familyOfLanguage(language)));
  if (schema) opened.push(schema);
  const { library, problem } = await libraryFor(language, project, request, opened).catch((error): Found => {
    // The other rules can still run.
    request.signal.throwIfAborted();
    return { problem: joinPhrases([m.sdkFailed, toFailure(error, "damaged_state").text], " ") };
  });
  const readConstant = forms && (await openConstants(project, language, request.signal));
  const isBeside = (path: string, name: string) => existsSync(resolve(project.dir, path, "..", name));
  const available = { sdk: library, metadata: forms };
  const lacks = { sdk: problem, metadata: forms ? undefined : m.noMetadata[familyOfLanguage(language)] };
  const covering = RULES.filter(({ examples }) => examples[language]);
  return {
    rules: covering.filter(({ needs }) => !needs || available[needs]),
    context: { deployment: project.settings.kingdee?.deployment, isBeside, library, forms, schema, readConstant },
    unchecked: covering.flatMap(({ name: rule, needs }) => {
      const reason = needs && lacks[needs];
      return reason ? { rule, reason, isPartial: Boolean(needs && available[needs]) } : [];
    }),
  };
}

function formsFor(lookup: Lookup, language: CodeLanguage, { form, formHint = "" }: Request) {
  if (form && !lookup.form(form)) throw new Failure("not_found", m.unknownForm(form));
  return lookup.search("", 1).length > 0
    ? createFormFinder(lookup, familyOfLanguage(language), form ?? formHint)
    : undefined;
}

interface Found {
  library?: RuleContext["library"];
  problem?: Phrase;
}

async function libraryFor(
  language: CodeLanguage,
  project: Project,
  effort: Effort,
  opened: { close(): void }[],
): Promise<Found> {
  const options = { signal: effort.signal, progress: effort.progress };
  const { sdk, problems } = await (language === "kingscript"
    ? openDeclarations(project, options)
    : openSdk(project, SDK_LANGUAGES[familyOfLanguage(language)], options));
  if (!sdk) return { problem: joinPhrases([m.noSdk[language], problems[0]?.message], " ") };
  opened.push(sdk);
  const library = await openLibrary(sdk, language, project.dir, effort.signal);
  return { library, problem: problems[0] && joinPhrases([m.partOfSdk, problems[0].message], " ") };
}
