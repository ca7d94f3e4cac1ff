import type { Phrase } from "../../core/language.ts";
import type { ProjectFolders } from "../../core/project-folders.ts";
import { isRecord } from "../../core/schema.ts";
import { m } from "./messages.ts";

export interface Remark {
  level: "ERROR" | "WARNING";
  key: string;
  message: Phrase;
}

/** Reads one section's keys, each with the environment variables that stand in for it, and remarks on wrong ones. */
export interface ConfigSection {
  section(key: string): ConfigSection;
  value(key: string): unknown;
  text(key: string, options?: { required?: boolean; variables?: readonly string[] }): string | undefined;
  /** Text that is masked from now on, wherever it turns up. */
  secret(key: string, variables?: readonly string[]): string | undefined;
  positive(key: string, variables?: readonly string[]): number | undefined;
  url(key: string, variables?: readonly string[]): URL | undefined;
  remark(level: Remark["level"], key: string, message: Phrase): undefined;
}

export function readConfigSections(content: Record<string, unknown>, { env, redactor }: ProjectFolders) {
  const remarks: Remark[] = [];

  function reader(values: Record<string, unknown>, prefix: string): ConfigSection {
    const remark: ConfigSection["remark"] = (level, key, message) =>
      void remarks.push({ level, key: prefix + key, message });
    const given = (key: string, variables: readonly string[] = []) =>
      [values[key], ...variables.map((name) => env[name])].find((value) => (value ?? "") !== "");
    const text: ConfigSection["text"] = (key, { required, variables } = {}) => {
      const value = given(key, variables) ?? "";
      if (typeof value !== "string") return remark("ERROR", key, m.mustBeText);
      return value.trim() || (required ? remark("ERROR", key, m.required) : undefined);
    };
    return {
      remark,
      text,
      value: (key) => values[key],
      section(key) {
        const value = values[key] ?? {};
        if (!isRecord(value)) remark("ERROR", key, m.mustBeObject);
        return reader(isRecord(value) ? value : {}, `${prefix}${key}.`);
      },
      secret(key, variables) {
        const value = text(key, { variables });
        redactor.add(value);
        return value;
      },
      positive(key, variables) {
        const value = given(key, variables);
        const number = typeof value === "string" || typeof value === "number" ? Number(value) : Number.NaN;
        if (value === undefined) return undefined;
        return number > 0 ? number : remark("ERROR", key, m.mustBePositive);
      },
      url(key, variables) {
        const value = text(key, { variables });
        if (!value) return undefined;
        const url = URL.canParse(value) ? new URL(value) : undefined;
        if (!url || !/^https?:$/.test(url.protocol) || url.password) return remark("ERROR", key, m.mustBeUrl);
        for (const [name, part] of url.searchParams) if (/sign|token|key|secret/i.test(name)) redactor.add(part);
        return url;
      },
    };
  }

  return { section: reader(content, "").section, remarks };
}
