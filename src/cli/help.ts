import { composeText, joinPhrases, type Phrase } from "../core/language.ts";
import { readPackageManifest } from "../core/package.ts";
import { m } from "./messages.ts";
import { COMMON_OPTIONS } from "./options.ts";
import type { Subcommand, SubcommandOptions } from "./subcommand.ts";
import { CLI_SUBCOMMANDS } from "./subcommands.ts";

const formatRow = (left: string, right: Phrase) => composeText((t) => `  ${left.padEnd(22)} ${t(right)}`);

function formatOptions(options: SubcommandOptions): Phrase[] {
  const all: SubcommandOptions = { ...options, ...COMMON_OPTIONS };
  return Object.entries(all).map(([name, { value, short, help }]) => {
    const long = value ? `--${name} ${value}` : `--${name}`;
    return formatRow(short ? `-${short}, ${long}` : long, help);
  });
}

export const describeSubcommand = (name: string, { usage, options }: Pick<Subcommand, "usage" | "options">): Phrase =>
  joinPhrases([
    ...usage.split("\n").map((form) => `kcode ${name} ${form}`),
    "",
    CLI_SUBCOMMANDS[name]?.summary,
    "",
    ...formatOptions(options),
  ]);

export const describeProgram = (start: Pick<Subcommand, "options">): Phrase =>
  joinPhrases([
    m.about,
    "",
    ...Object.entries(CLI_SUBCOMMANDS).map(([name, { summary }]) => formatRow(`kcode ${name}`, summary)),
    "",
    ...formatOptions(start.options),
    formatRow("-v, --version", m.versionHelp),
    "",
    m.moreHelp,
  ]);

export function describeVersions(): string {
  const { version, devDependencies } = readPackageManifest();
  const pi = ["pi-agent-core", "pi-ai", "pi-tui"].map(
    (name) => `${name} ${devDependencies[`@earendil-works/${name}`]}`,
  );
  return [`kcode ${version}`, ...pi, `node ${process.versions.node}`].join("\n");
}
