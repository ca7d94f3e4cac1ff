// The SQLite file of Cosmic's classes and methods that ok-cosmic.json names as graph.dbPath.
import { stat } from "node:fs/promises";
import { pathToFileURL } from "node:url";
import { Failure, getErrorCode, ifMissing } from "../../../core/failure.ts";
import { groupBy } from "../../../core/groups.ts";
import type { Database } from "../../../store/database.ts";
import { readCosmicConfig } from "../../cosmic/config.ts";
import { m } from "../messages.ts";
import type { SearchContext, SearchResult } from "../result.ts";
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

/** The path of the API database. Undefined, with a remark, where it is missing or may not be read. */
export async function findApiDatabase(
  { project, remarks }: SearchContext,
  given?: string,
): Promise<string | undefined> {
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

export async function openApiDatabase(
  context: SearchContext,
  config: string | undefined,
  compact: boolean,
): Promise<ApiSource | undefined> {
  const path = await findApiDatabase(context, config);
  if (!path) return undefined;
  const { default: Sqlite } = await import("libsql");
  let database: Database | undefined;
  let isBroken = false;

  /** A file that is not such a database is reported once, and then has no rows. */
  function selectRows<Row>(sql: string, ...values: (string | number)[]): Row[] {
    if (isBroken || !path) return [];
    try {
      database ??= requireTables(new Sqlite(`${pathToFileURL(path).href}?mode=ro`));
      return database.prepare(sql).all(values) as Row[];
    } catch (error) {
      isBroken = true;
      context.remarks.push(m.badDatabase(path, getErrorCode(error) || (error as Error).message));
      return [];
    }
  }

  const source = m.database(path);
  const showComment = (text: string | null) => (compact ? "" : shortenComment(text));
  function showMethod({ method_name: name, method_signature: signature, return_type, method_comment }: MethodRow) {
    // Some databases store "load(String)", and others only "(String)".
    const call = String(signature).includes(String(name)) ? signature : `${name}${signature ?? ""}`;
    const declaration = joinPresent([return_type, call], " ");
    return joinPresent([declaration, showComment(method_comment)], "  // ");
  }

  function showHeading({ class_name, super_class_name, class_comment }: ClassRow) {
    const declaration = joinPresent([class_name, super_class_name], " extends ");
    return joinPresent([declaration, shortenComment(class_comment)], "\n");
  }

  /** A class's methods and its superclasses', each group under its owner's name. */
  function listMethodLines(type: ClassRow, member: string | undefined): string[] {
    const shown: string[] = [];
    const seen = new Set<string>();
    let owner: ClassRow | undefined = type;
    while (owner?.class_name && !seen.has(owner.class_name) && seen.size < MAX_ANCESTORS) {
      seen.add(owner.class_name);
      const methods = selectRows<MethodRow>(`${METHODS} WHERE class_name = ?`, owner.class_name).filter(
        ({ method_name }) => !member || method_name === member,
      );
      if (methods.length && owner !== type) shown.push(`${owner.class_name}:`);
      shown.push(...methods.map((method) => `  ${showMethod(method)}`));
      [owner] = selectRows<ClassRow>(
        `${CLASSES} WHERE class_name = ?`,
        String(owner.super_class_name).replace(/<.*/s, ""),
      );
    }
    return shown.length > MAX_METHODS ? [...shown.slice(0, MAX_METHODS), "  …"] : shown;
  }

  return {
    findTypes(name, member) {
      const types = selectRows<ClassRow>(`${CLASSES} WHERE class_name LIKE ?`, `%${name}`).filter(({ class_name }) =>
        isNamed(String(class_name), name),
      );
      if (!types.length) return undefined;
      return types.slice(0, 5).flatMap((type): SearchResult | [] => {
        const methods = listMethodLines(type, member);
        if (member && !methods.length) return [];
        return {
          title: [type.class_name, member].filter(Boolean).join("."),
          text: [showHeading(type), ...methods].join("\n"),
          source,
        };
      });
    },
    searchTypes: (keyword, limit) =>
      selectRows<ClassRow>(
        `${CLASSES} WHERE instr(lower(class_name), lower(?)) OR instr(class_comment, ?) ORDER BY length(class_name) LIMIT ?`,
        keyword,
        keyword,
        limit,
      ).map((type) => ({ title: String(type.class_name), text: showHeading(type), source })),
    searchMethods(keyword, _, exactly) {
      const condition = exactly
        ? "lower(method_name) = lower(?1)"
        : "instr(lower(method_name), lower(?1)) OR instr(method_comment, ?1)";
      const order = "instr(lower(method_name), lower(?1)) = 0, length(method_name)";
      const found = selectRows<MethodRow>(
        `${METHODS} WHERE ${condition} ORDER BY ${order} LIMIT ${MAX_METHODS}`,
        keyword,
      );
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
function requireTables(database: Database): Database {
  try {
    const sql = "SELECT name FROM sqlite_master WHERE type = 'table' AND name IN ('class_node', 'method_node')";
    if (database.prepare(sql).all().length < 2) throw new Error("no class_node or method_node table");
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}

const shortenComment = (text: string | null) =>
  String(text ?? "")
    .replace(/\s+/g, " ")
    .trim()
    .slice(0, MAX_COMMENT);

const joinPresent = (parts: (string | null)[], separator: string) => parts.filter(Boolean).join(separator);
