import { composeText, joinPhrases, type Phrase } from "../core/language.ts";
import { readPackageManifest } from "../core/package.ts";
import { m } from "./messages.ts";
import { COMMON } from "./options.ts";
import type { Subcommand, SubcommandOptions } from "./subcommand.ts";
import { SUBCOMMANDS } from "./subcommands.ts";

const row = (left: string, right: Phrase) => composeText((t) => `  ${left.padEnd(22)} ${t(right)}`);

const optionRows = (options: SubcommandOptions) =>
  Object.entries({ ...options, ...COMMON } as SubcommandOptions).map(([name, { value, short, help }]) =>
    row(`${short ? `-${short}, ` : ""}--${name}${value ? ` ${value}` : ""}`, help),
  );

export const subcommandHelp = (name: string, { usage, options }: Pick<Subcommand, "usage" | "options">): Phrase =>
  joinPhrases([
    ...usage.split("\n").map((form) => `kcode ${name} ${form}`),
    "",
    SUBCOMMANDS[name]?.summary,
    "",
    ...optionRows(options),
  ]);

export const programHelp = (start: Pick<Subcommand, "options">): Phrase =>
  joinPhrases([
    m.about,
    "",
    ...Object.entries(SUBCOMMANDS).map(([name, { summary }]) => row(`kcode ${name}`, summary)),
    "",
    ...optionRows(start.options),
    row("-v, --version", m.versionHelp),
    "",
    m.moreHelp,
  ]);

export function versions(): string {
  const { version, devDependencies } = readPackageManifest();
  const pi = ["pi-agent-core", "pi-ai", "pi-tui"].map(
    (name) => `${name} ${devDependencies[`@earendil-works/${name}`]}`,
  );
  return [`kcode ${version}`, ...pi, `node ${process.versions.node}`].join("\n");
}
