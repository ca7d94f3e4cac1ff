import { readFileSync } from "node:fs";
import { resolvePackageFile } from "../../../core/package.ts";
import { cached } from "../../check/model/cached.ts";
import { m } from "../messages.ts";
import type { SearchResult } from "../result.ts";
import { type ApiSource, contains, isNamed } from "./source.ts";

/** The Cosmic types and members that public projects use: names without signatures, for those with no SDK at hand. */
export function usageSource(): ApiSource {
  const types = readFileSync(resolvePackageFile("assets/knowledge/usage.tsv"), "utf8")
    .split(/\r?\n/)
    .filter(Boolean)
    .map((row) => {
      const [name = "", files = "", repositories = "", members = ""] = row.split("\t");
      return { name, files: Number(files), repositories, members: members.split(" ").filter(Boolean) };
    })
    .sort((a, b) => b.files - a.files);

  const findNamed = cached((name: string) => types.filter((type) => isNamed(type.name, name)));

  const show = ({ name, files, repositories, members }: (typeof types)[number], member?: string): SearchResult => ({
    title: member ? `${name}.${member}` : name,
    text: m.usedMembers(member ? [member] : members),
    source: m.usage(files, repositories),
  });
  return {
    findTypes(name, member) {
      const named = findNamed(name);
      if (!named.length) return undefined;
      return named.filter(({ members }) => !member || members.includes(member)).map((type) => show(type, member));
    },
    searchTypes: (keyword) =>
      types
        .filter(({ name }) => contains(keyword.includes(".") ? name : name.replace(/.*\./, ""), keyword))
        .map((type) => show(type)),
    searchMethods: (keyword, _, exactly) =>
      types
        .flatMap((type) =>
          type.members
            .filter((member) => (exactly ? isNamed : contains)(member, keyword))
            .map((member) => ({ type, member })),
        )
        .sort((a, b) => a.member.length - b.member.length)
        .map(({ type, member }) => show(type, member)),
  };
}
