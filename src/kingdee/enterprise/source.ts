import type { Project } from "../../core/project.ts";
import type { EnterpriseServer } from "../../core/settings/kingdee.ts";
import { type Candidate, isChineseName, type LiveAnswer, type LiveSource } from "../metadata/live/source.ts";
import { openLookup } from "../metadata/lookup.ts";
import { readBusinessInfo } from "../metadata/read/business-info.ts";
import { readEnterpriseForms } from "../tables/bundled.ts";
import { createEnterpriseClient } from "./client.ts";
import { m } from "./messages.ts";

/** The Enterprise server that the settings name. */
export function createServerSource(project: Project, server: EnterpriseServer): LiveSource {
  const client = createEnterpriseClient(project, server);

  async function ask(form: string, signal: AbortSignal): Promise<LiveAnswer> {
    if (!isChineseName(form)) return askById(form, signal);
    const candidates = await findByName(project, form);
    const [only, ...others] = candidates;
    return only?.formName === form && others.length === 0 ? askById(only.formId, signal) : { candidates };
  }

  async function askById(formId: string, signal: AbortSignal): Promise<LiveAnswer> {
    const design = readBusinessInfo(await client.queryBusinessInfo(formId, signal), { label: client.address });
    if (!design) throw client.failure(m.notMetadata);
    return { id: design.id, designs: [design] };
  }

  return {
    label: m.server(client.address),
    request: (form) => `POST ${client.address}: LoginBySign, QueryBusinessInfo ${JSON.stringify({ FormId: form })}`,
    ask,
  };
}

/** The server takes only ids, so a Chinese name is looked up among the known forms and the standard ones. */
async function findByName(project: Project, name: string): Promise<Candidate[]> {
  const lookup = await openLookup(project);
  const known = lookup.named(name, "enterprise");
  lookup.close();
  const forms = [...known, ...readEnterpriseForms()].flatMap(({ formId, name: formName }) =>
    formId && formName?.includes(name) ? { formId, formName } : [],
  );
  const distinct = [...new Map(forms.map((form) => [form.formId.toLowerCase(), form])).values()];
  const exact = distinct.filter(({ formName }) => formName === name);
  return exact.length > 0 ? exact : distinct;
}
