import { stat } from "node:fs/promises";
import { pathToFileURL } from "node:url";
import { Failure, getErrorCode, ifMissing } from "../../../core/failure.ts";
import { groupBy } from "../../../core/groups.ts";
import type { Database } from "../../../store/database.ts";
import { readCosmicConfig } from "../../cosmic/config.ts";
import { m } from "../messages.ts";
import type { Inquiry, Result } from "../result.ts";
import { type ApiSource, isNamed } from "./source.ts";

type ClassRow = Record<"class_name" | "super_class_name" | "class_comment", string | null>;
type MethodRow = Record<
  "class_name" | "method_name" | "method_signature" | "return_type" | "method_comment",
  string | null
>;

const CLASSES = "SELECT class_name, super_class_name, class_comment FROM class_node";
const METHODS = "SELECT class_name, method_name, method_signature, return_type, method_comment FROM method_node";
const MAX_ANCESTORS = 20;
const MAX_METHODS = 200;
const MAX_COMMENT = 300;

/** The API database that ok-cosmic.json names, where it may be read and is there. */
export async function databasePath({ project, remarks }: Inquiry, given?: string): Promise<string | undefined> {
  const { exists, graphPath, withheld, remarks: faults } = await readCosmicConfig(project, given);
  const broken = faults.find(({ key }) => key === "file")?.message;
  if (broken && given) throw new Failure(exists ? "invalid_input" : "not_found", broken);
  if (broken && exists) remarks.push(broken);
  if (withheld.includes("graph.dbPath")) remarks.push(m.databaseWithheld);
  if (!graphPath) return undefined;
  if ((await stat(graphPath).catch(ifMissing))?.isFile()) return graphPath;
  remarks.push(m.noDatabase(graphPath));
  return undefined;
}

export async function databaseSource(
  inquiry: Inquiry,
  config: string | undefined,
  compact: boolean,
): Promise<ApiSource | undefined> {
  const path = await databasePath(inquiry, config);
  if (!path) return undefined;
  const { default: Sqlite } = await import("libsql");
  let database: Database | undefined;
  let isBroken = false;

  /** A file that is not such a database is reported once, and then has no rows. */
  function rows<Row>(sql: string, ...values: (string | number)[]): Row[] {
    if (isBroken || !path) return [];
    try {
      database ??= checked(new Sqlite(`${pathToFileURL(path).href}?mode=ro`));
      return database.prepare(sql).all(values) as Row[];
    } catch (error) {
      isBroken = true;
      inquiry.remarks.push(m.badDatabase(path, getErrorCode(error) || (error as Error).message));
      return [];
    }
  }

  const source = m.database(path);
  const comment = (text: string | null) => (compact ? "" : brief(text));
  const showMethod = ({ method_name: name, method_signature: signature, return_type, method_comment }: MethodRow) => {
    const call = String(signature).includes(String(name)) ? signature : `${name}${signature ?? ""}`;
    return [[return_type, call].filter(Boolean).join(" "), comment(method_comment)].filter(Boolean).join("  // ");
  };
  const heading = ({ class_name, super_class_name, class_comment }: ClassRow) =>
    [[class_name, super_class_name].filter(Boolean).join(" extends "), brief(class_comment)].filter(Boolean).join("\n");

  /** A class's methods and its superclasses', each group under its owner's name. */
  function methodLines(type: ClassRow, member: string | undefined): string[] {
    const shown: string[] = [];
    const seen = new Set<string>();
    for (
      let owner: ClassRow | undefined = type;
      owner?.class_name && !seen.has(owner.class_name) && seen.size < MAX_ANCESTORS;
    ) {
      seen.add(owner.class_name);
      const methods = rows<MethodRow>(`${METHODS} WHERE class_name = ?`, owner.class_name).filter(
        ({ method_name }) => !member || method_name === member,
      );
      if (methods.length && owner !== type) shown.push(`${owner.class_name}:`);
      shown.push(...methods.map((method) => `  ${showMethod(method)}`));
      [owner] = rows<ClassRow>(`${CLASSES} WHERE class_name = ?`, String(owner.super_class_name).replace(/<.*/s, ""));
    }
    return shown.length > MAX_METHODS ? [...shown.slice(0, MAX_METHODS), "  …"] : shown;
  }

  return {
    types(name, member) {
      const types = rows<ClassRow>(`${CLASSES} WHERE class_name LIKE ?`, `%${name}`).filter(({ class_name }) =>
        isNamed(String(class_name), name),
      );
      if (!types.length) return undefined;
      return types.slice(0, 5).flatMap((type): Result | [] => {
        const methods = methodLines(type, member);
        if (member && !methods.length) return [];
        return {
          title: [type.class_name, member].filter(Boolean).join("."),
          text: [heading(type), ...methods].join("\n"),
          source,
        };
      });
    },
    typesLike: (keyword, limit) =>
      rows<ClassRow>(
        `${CLASSES} WHERE instr(lower(class_name), lower(?)) OR instr(class_comment, ?) ORDER BY length(class_name) LIMIT ?`,
        keyword,
        keyword,
        limit,
      ).map((type) => ({ title: String(type.class_name), text: heading(type), source })),
    methods(keyword, _, exactly) {
      const condition = exactly
        ? "lower(method_name) = lower(?1)"
        : "instr(lower(method_name), lower(?1)) OR instr(method_comment, ?1)";
      const order = "instr(lower(method_name), lower(?1)) = 0, length(method_name)";
      const found = rows<MethodRow>(`${METHODS} WHERE ${condition} ORDER BY ${order} LIMIT ${MAX_METHODS}`, keyword);
      return [...groupBy(found, (row) => `${row.class_name}.${row.method_name}`)].map(([title, overloads]) => ({
        title,
        text: overloads.map(showMethod).join("\n"),
        source,
      }));
    },
    close: () => database?.close(),
  };
}

/** The file comes with a checkout, and a view in place of a table could run without end. */
function checked(database: Database): Database {
  try {
    const sql = "SELECT name FROM sqlite_master WHERE type = 'table' AND name IN ('class_node', 'method_node')";
    if (database.prepare(sql).all().length < 2) throw new Error("no class_node or method_node table");
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}

const brief = (text: string | null) =>
  String(text ?? "")
    .replace(/\s+/g, " ")
    .trim()
    .slice(0, MAX_COMMENT);
