import { toFailure } from "../core/failure.ts";
import type { Host } from "../core/feature.ts";
import type { Phrase } from "../core/language.ts";
import { toProjectPath } from "../core/paths.ts";
import { isTrusted } from "../core/settings/trust.ts";
import { listModels } from "../runtime/model/catalogue.ts";
import { parseProviderName, resolveEndpoint } from "../runtime/model/endpoint.ts";
import { addKeptKey } from "../runtime/model/kept-keys.ts";
import type { WantedModel } from "./command.ts";
import { m } from "./messages.ts";

/** The model to ask for, or undefined for the one in use. One that cannot be used never stops a command. */
export async function chooseUsableModel(wanted: WantedModel | undefined, host: Host): Promise<string | undefined> {
  const obstacle = wanted && (await explainWhyUnusable(wanted, host));
  if (!obstacle) return wanted?.name;
  host.emit({ type: "notice", level: "warning", message: m.modelNotUsed(wanted.name, obstacle) });
  return undefined;
}

async function explainWhyUnusable({ name, setBy }: WantedModel, { project, model }: Host): Promise<Phrase | undefined> {
  const { choice, env } = model();
  // The user's own endpoint is sent any name as it is written.
  if (choice.baseUrl) return undefined;

  const current = parseProviderName(choice.model ?? "");
  const provider = parseProviderName(name);
  if (!provider) {
    const isCurrentProvidersModel =
      current && !name.includes("/") && (await listModels(current)).some(({ id }) => id === name);
    return isCurrentProvidersModel ? undefined : m.noProvider;
  }

  // A project's file must not send the user's code to another provider unasked.
  if (provider !== current && setBy && !(await isTrusted(project, setBy))) {
    return m.otherProvider(toProjectPath(project.dir, setBy));
  }
  return resolveEndpoint(choice, await addKeptKey(project, choice, env, name), name).then(
    () => undefined,
    (error) => toFailure(error).text,
  );
}
