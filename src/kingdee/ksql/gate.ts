import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { composeText, joinPhrases, type Phrase } from "../../core/language.ts";
import type { Blocker, RunUnderCheck } from "../../core/profile.ts";
import { describeFindings } from "../findings/text.ts";
import type { KingdeeContext } from "../module.ts";
import { openSchema } from "../tables/schema.ts";
import { isSqlScript } from "./endings.ts";
import { lintScript } from "./lint.ts";
import { m } from "./messages.ts";
import { listUncheckedRules } from "./unchecked.ts";

const MOST_SHOWN = 10;

/** Lints each changed script afresh, so that no evidence can stand in for it. */
export async function checkScripts({ project, target }: KingdeeContext, run: RunUnderCheck): Promise<Blocker[]> {
  const scripts = (await run.changes()).filter(({ path }) => isSqlScript(path));
  if (!scripts.length) return [];
  const schema = await openSchema(project, (await target()).family);
  try {
    return scripts.flatMap(({ path, after }): Blocker[] => {
      const blocker = { code: "check_failed", next: m.mendScript(path) } as const;
      if (after === undefined)
        return existsSync(join(project.dir, path)) ? [{ ...blocker, message: m.notText(path) }] : [];
      const errors = lintScript(path, after, schema).filter(({ severity }) => severity === "error");
      const message = () => joinPhrases([m.hasErrors(path, errors.length), describeFindings(errors, MOST_SHOWN)]);
      return errors.length ? [{ ...blocker, message: message() }] : [];
    });
  } finally {
    schema.close();
  }
}

/** For the delivery report: the warnings that stand in the changed scripts, and what could not be checked. */
export async function reportScripts(
  { project, target }: KingdeeContext,
  run: RunUnderCheck,
): Promise<Phrase | undefined> {
  const scripts = (await run.changes()).flatMap(({ path, after }) =>
    isSqlScript(path) && after !== undefined ? { path, text: after } : [],
  );
  if (scripts.length === 0) return undefined;
  const { family } = await target();
  const schema = await openSchema(project, family);
  try {
    const findings = scripts.flatMap(({ path, text }) => lintScript(path, text, schema));

    const unrehearsed = scripts.map(({ path }) => path).filter((path) => !isRehearsed(run, project.dir, path));
    const gaps = listUncheckedRules(scripts, schema, family).map(({ reason }) => reason);
    if (unrehearsed.length > 0) gaps.push(m.notRehearsed(unrehearsed));

    return joinPhrases([
      m.reportTitle(scripts.length, findings.length),
      findings.length > 0 && joinPhrases(["```text", describeFindings(findings, MOST_SHOWN), "```"]),
      ...gaps.map((gap) => composeText((t) => `- ${t(m.notChecked(gap))}`)),
    ]);
  } finally {
    schema.close();
  }
}

/** A rehearsal counts only where it passed and the script has not changed since. File times have fractions of a millisecond. */
function isRehearsed(run: RunUnderCheck, dir: string, path: string): boolean {
  return run.evidence
    .filter(({ kind, passed, subjects }) => kind === "rehearsal" && passed && subjects.includes(path))
    .some(({ at }) => statSync(join(dir, path)).mtimeMs <= at + 1);
}
