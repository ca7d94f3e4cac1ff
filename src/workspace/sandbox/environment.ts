import type { Project } from "../../core/project.ts";
import { mergeSpans, replaceSpans } from "../../core/secrets/spans.ts";
import { findSecretsInVariable } from "../../core/secrets/variables.ts";

/** A build server that outlived its command would serve later ones under the rules of the first. */
const NO_BUILD_SERVERS = {
  GRADLE_OPTS: "-Dorg.gradle.daemon=false",
  MSBUILDDISABLENODEREUSE: "1",
  DOTNET_CLI_USE_MSBUILD_SERVER: "0",
  UseSharedCompilation: "false",
};

/** A refused update check or telemetry request would be reported to the model as if the command had needed it. */
const NO_TELEMETRY = {
  npm_config_update_notifier: "false",
  PIP_DISABLE_PIP_VERSION_CHECK: "1",
  DOTNET_CLI_TELEMETRY_OPTOUT: "1",
  DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE: "true",
  POWERSHELL_TELEMETRY_OPTOUT: "1",
};

/** These hold a list of options, so the sandbox adds to what the user has. */
const OPTION_LISTS = ["MAVEN_OPTS", "GRADLE_OPTS"];

/**
 * Takes the secrets out of the variables that a command inherits from the user, and names those that it changed.
 * Masking the output is not enough for a command that nobody approved, which could encode a value or send it away.
 */
export function withholdSecrets({ env: inherited, settings }: Project, given: NodeJS.ProcessEnv) {
  const env = { ...given };
  const withheld: string[] = [];
  for (const [name, value = ""] of Object.entries(inherited)) {
    if (!env[name]?.includes(value) || settings.sandbox?.variables?.includes(name)) continue;
    const secrets = mergeSpans(findSecretsInVariable(name, value));
    if (secrets.length === 0) continue;

    // kcode may have added to the user's value, as to a list of options.
    env[name] = env[name].replace(value, () => replaceSpans(value, secrets, () => ""));
    if (!env[name]) delete env[name];
    withheld.push(name);
  }
  return { env, withheld };
}

/** A command's environment inside the sandbox. */
export function buildEnvironment(base: NodeJS.ProcessEnv, ...additions: Record<string, string>[]): NodeJS.ProcessEnv {
  const env: NodeJS.ProcessEnv = { ...base, KCODE_SANDBOX: "1" };
  for (const [name, value] of [NO_BUILD_SERVERS, NO_TELEMETRY, ...additions].flatMap((some) => Object.entries(some))) {
    env[name] = OPTION_LISTS.includes(name) && env[name] ? `${env[name]} ${value}` : value;
  }
  return env;
}

/** Sends all but the sandbox's own loopback through the proxy at this port. Java reads no variable for that. */
export function buildProxyVariables(port: number): Record<string, string> {
  const url = `http://127.0.0.1:${port}`;
  const variables = { HTTP_PROXY: url, HTTPS_PROXY: url, ALL_PROXY: url, NO_PROXY: "localhost,127.0.0.1,::1" };
  const java = ["http", "https"]
    .map((scheme) => `-D${scheme}.proxyHost=127.0.0.1 -D${scheme}.proxyPort=${port}`)
    .join(" ");
  return {
    ...variables,
    ...Object.fromEntries(Object.entries(variables).map(([name, value]) => [name.toLowerCase(), value])),
    MAVEN_OPTS: `${java} -Daether.connector.http.useSystemProperties=true`,
    GRADLE_OPTS: java,
  };
}
