import { Failure } from "../../core/failure.ts";
import { type BilingualText, say } from "../../core/language.ts";
import type { FactLabel } from "../../core/profile.ts";
import { m } from "./messages.ts";

const normalise = (name: string) => name.toLowerCase().replace(/[\s_/／、,，:：-]+/g, "");

/** Finds a label by its name, an alias, or a part between its slashes: "判断条件" finds "业务规则/判断条件". */
export function findLabel(labels: readonly FactLabel[], name: string): FactLabel | undefined {
  const among = (names: readonly string[]) => names.some((other) => normalise(other) === normalise(name));
  return (
    labels.find(({ label, aliases }) => among([label, ...aliases])) ??
    labels.find(({ label }) => among(label.split("/")))
  );
}

export function requireLabel(labels: readonly FactLabel[], name: string): string {
  const found = findLabel(labels, name);
  if (found) return found.label;
  const known = labels.map(({ label }) => label);
  throw new Failure("invalid_input", m.unknownLabel(name, known));
}

/** A label for people: English readers get its first alias. */
export const getLabelTitle = (labels: readonly FactLabel[], label: string): BilingualText =>
  say(label, labels.find((known) => known.label === label)?.aliases[0] ?? label);
