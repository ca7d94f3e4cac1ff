import type { Allowance, Question } from "../../core/ask.ts";
import { Failure } from "../../core/failure.ts";
import { joinPhrases, type Phrase } from "../../core/language.ts";
import { parseYesOrNo } from "../../core/reply.ts";
import type { ToolCall } from "../../core/tool.ts";
import { changeStoredGrants, type Grant, isSameGrant } from "./grants.ts";
import { m } from "./messages.ts";
import type { Permissions } from "./permissions.ts";

export interface ApprovalRequest {
  /** What would be done, as in "change a.txt". */
  title: Phrase;
  /** Worked out only where there is somebody to show it to. */
  body?(): Promise<Question["body"]>;
  /** What a standing yes would cover. With none, the yes is for once. */
  offers: Grant[];
  /** The `--allow` word that would have covered it. */
  flag?: Allowance;
  /** Said with the refusal, where there is nobody to ask. */
  remark?: Phrase;
  /** Another way to go ahead, which stands for the project. */
  alternative?: { grant: Grant; label: Phrase; description: Phrase };
}

/** Throws `not_allowed` for anything but a yes. */
export async function askApproval(
  request: ApprovalRequest,
  call: ToolCall,
  permissions: Permissions,
): Promise<"yes" | "alternative"> {
  const { ask, project } = permissions.host;
  const { title, offers, flag, remark, alternative } = request;
  if (!ask) throw new Failure("not_allowed", joinPhrases([m.nobodyToAsk(title, flag), remark], " "));

  const options = listOptions(request);
  const question = { title: m.question(title, call.agent), body: await request.body?.(), options, custom: true };
  const [typed = "no"] = (await ask({ ...question, call: call.id }, call.signal)) ?? [];
  call.signal.throwIfAborted();

  const reply = parseYesOrNo(typed);
  const answer = reply === "yes" ? "once" : (reply ?? typed);
  if (answer === "no") throw new Failure("not_allowed", m.refused);
  if (!options.some(({ value }) => value === answer)) throw new Failure("not_allowed", m.refusedBecause(answer));

  if (answer === alternative?.grant.kind) {
    await changeStoredGrants(project, (grants) => addGrants(grants, [alternative.grant]));
    return "alternative";
  }
  if (answer === "conversation") permissions.granted = addGrants(permissions.granted, offers);
  if (answer === "project") await changeStoredGrants(project, (grants) => addGrants(grants, offers));
  return "yes";
}

function listOptions({ offers, alternative }: ApprovalRequest): Question["options"] {
  const options: Question["options"][number][] = [{ value: "once", label: m.yes }];
  if (offers.length > 0) {
    const description = joinPhrases(offers.map(m.grant), ", ");
    options.push({ value: "conversation", label: m.yesForConversation, description, standing: true });
    options.push({ value: "project", label: m.yesForProject, description, standing: true });
  }
  if (alternative) {
    const { grant, label, description } = alternative;
    options.push({ value: grant.kind, label, description, standing: true });
  }
  return [...options, { value: "no", label: m.no }];
}

const addGrants = (grants: Grant[], added: Grant[]): Grant[] => [
  ...grants.filter((old) => !added.some((grant) => isSameGrant(old, grant))),
  ...added,
];
