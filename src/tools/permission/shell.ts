import type { Phrase } from "../../core/language.ts";
import { findRulesInForce } from "../../core/setup/in-force.ts";
import type { Clearance, CommandNeed, ToolCall } from "../../core/tool.ts";
import type { Judgement } from "../../workspace/shell/judge.ts";
import { askApproval } from "./approval.ts";
import { isFreeToRead } from "./free-reads.ts";
import { type Grant, isSameGrant } from "./grants.ts";
import { m } from "./messages.ts";
import type { Permissions } from "./permissions.ts";
import { listStandingGrants } from "./permissions.ts";
import { findPrefix, isCoveredBy } from "./prefixes.ts";
import { approveDownloads, findObstacle, isSandboxChosen, SANDBOX, warnOfNoSandbox } from "./sandbox.ts";

/** Decides how a command or a build may run, asks the user where that takes a yes, and throws `not_allowed` at a no. */
export async function clearCommand(need: CommandNeed, call: ToolCall, permissions: Permissions): Promise<Clearance> {
  const isBuild = need.kind === "build";
  const judgement = isBuild ? undefined : await judge(need.command, call, permissions);
  if (judgement?.unproven.length === 0) return { script: judgement.script, readOnly: true };

  // A build takes the sandbox by itself wherever there is one, whoever has said yes to it.
  const asAgreed: Clearance = isBuild ? { approveHost: approveDownloads(call, permissions) } : {};
  const inSandbox = { ...asAgreed, sandboxed: true };
  // What the user typed, or a check that they saw in a plan, is theirs and not the model's.
  if (call.origin === "user" || (call.origin === "kcode" && call.approved)) return asAgreed;

  const grants = await listStandingGrants(permissions);
  const chosen = isSandboxChosen(permissions, grants);
  const obstacle = chosen ? await findObstacle(permissions) : undefined;
  if (obstacle) warnOfNoSandbox(permissions, obstacle);
  if (chosen && !obstacle && !need.outside) {
    const isAgreed = call.approved || permissions.host.allowed.has("shell");
    if (!isAgreed) await confirmDeletingIgnored(need.command, call, permissions);
    return inSandbox;
  }
  if (call.approved || permissions.host.allowed.has("shell")) return asAgreed;

  // Rules and hooks say that a command may run, and not that it may leave the sandbox.
  const leavesSandbox = chosen && !obstacle;
  if (call.ruling?.action === "allow" && !leavesSandbox) return asAgreed;
  const isAllowedByRule = (words: string[]) =>
    !leavesSandbox &&
    !runsOthers(words) &&
    findRulesInForce(permissions.host.project)?.decide("bash", words.join(" "))?.action === "allow";

  const exact: Grant = { kind: "command", command: withVariables(need.command, call.env) };
  if (grants.some((grant) => isSameGrant(grant, exact))) return asAgreed;
  const prefixes = grants.flatMap((grant) => (grant.kind === "prefix" ? [grant.words] : []));
  const uncovered = judgement?.unproven.filter(
    (words) => !isAllowedByRule(words) && !prefixes.some((prefix) => isCoveredBy(prefix, words)),
  );
  // The yes rests on how the line was split into commands, so what runs is the script that was written from them.
  if (uncovered?.length === 0) return { script: judgement?.script };

  const offersSandbox = !chosen && !need.outside && !(await findObstacle(permissions));
  const offers = listOffers(uncovered, exact);
  const answer = await askApproval(
    {
      title: chooseTitle(need, leavesSandbox),
      body: async () => ({ format: "command", text: exact.command }),
      // A line with a password in it is not one to store.
      offers: offers.some((offer) => holdsSecret(offer, permissions)) ? [] : offers,
      alternative: offersSandbox ? { grant: SANDBOX, label: m.yesInSandbox, description: m.aboutSandbox } : undefined,
      flag: offersSandbox ? "sandbox" : "shell",
      remark: obstacle && m.noSandbox(obstacle),
    },
    call,
    permissions,
  );
  return answer === "alternative" ? inSandbox : asAgreed;
}

/** `git clean -fdx` and `git clean -X` delete ignored files. With `-n` they only list them. */
const CLEANS_IGNORED = /^git clean(?!.* (?:-[a-zA-Z]*n|--dry-run)).* -[a-zA-Z]*[xX]/;

/** The sandbox would let this run, but /undo has no copy of large ignored files, such as an SDK in an ignored bin/. */
async function confirmDeletingIgnored(command: string, call: ToolCall, permissions: Permissions): Promise<void> {
  if (!/\bclean\b/.test(command)) return;
  const { spellCommand, surveyLine } = await import("../rules/commands.ts");
  const { commands, inner } = await surveyLine(permissions.host.project, command, call);
  if (![...commands, ...inner].flatMap(spellCommand).some((spelling) => CLEANS_IGNORED.test(spelling))) return;

  const body = async () => ({ format: "command", text: command }) as const;
  await askApproval({ title: m.deleteIgnored, body, offers: [], flag: "shell" }, call, permissions);
}

/** As in Claude Code, a rule such as `Bash(find *)` is none for the commands that `find` can run. */
const runsOthers = ([program, ...args]: string[]) =>
  program === "find" && args.some((word) => /^-(?:exec|ok|delete|fprint)/.test(word));

function chooseTitle({ kind, outside }: CommandNeed, isSandboxOn: boolean): Phrase {
  if (kind === "build") return outside ? m.buildOutside : m.build;
  return isSandboxOn ? m.runOutside : m.run;
}

/** A prefix for each command of the line where all of them have one, and otherwise the exact line. */
function listOffers(uncovered: Judgement["unproven"] | undefined, exact: Grant): Grant[] {
  const prefixes = uncovered?.map(findPrefix);
  if (!prefixes?.every((words) => words !== undefined)) return [exact];
  return [...new Map(prefixes.map((words) => [words.join("\0"), { kind: "prefix", words } as const])).values()];
}

async function judge(command: string, { env, signal }: ToolCall, permissions: Permissions) {
  const { judgeCommand } = await import("../../workspace/shell/judge.ts");
  return judgeCommand(permissions.host.project, command, {
    env,
    signal,
    isFree: (location, path) => isFreeToRead(location, path, permissions),
  });
}

function holdsSecret(grant: Grant, { host }: Permissions): boolean {
  const holds = (text: string) => host.project.redactor.mask(text) !== text;
  if (grant.kind === "command") return holds(grant.command);
  return grant.kind === "prefix" && holds(grant.words.join(" "));
}

/** A command that takes its arguments as variables means nothing without them. */
const withVariables = (command: string, env: ToolCall["env"] = {}) =>
  [command, ...Object.entries(env).map(([name, value]) => `# ${name}=${JSON.stringify(value)}`)].join("\n");
