import { isSubquery } from "../syntax/queries.ts";
import type { ParsedStatement } from "../syntax/script.ts";
import { findRoutineKeyword, isDefinition } from "../syntax/statements.ts";
import {
  isBrackets,
  isName,
  keywords,
  listNodeSequences,
  readDottedName,
  type SqlNode,
  splitAt,
  unquoteName,
} from "../syntax/tree.ts";
import { reportUnportable, reportUnsupported } from "./constructs.ts";
import { DOUBTFUL_TYPES, MAX_LENGTHS, PORTABLE_NAME, PORTABLE_NVARCHAR, TYPE_REPLACEMENTS, TYPES } from "./grammar.ts";
import { m } from "./messages.ts";
import { createProblem, type LintProblem } from "./rule.ts";
import { findDefinedTable } from "./tables.ts";

const NOT_A_COLUMN = keywords("CONSTRAINT PRIMARY FOREIGN UNIQUE CHECK KEY INDEX LIKE DEFAULT DROP RENAME ALTER");
const NOT_A_TYPE = keywords("SET DROP DEFAULT NOT NULL AS");

/** The dialect rules for CREATE, ALTER, DROP and SELECT … INTO. */
export function findDefinitionProblems(statement: ParsedStatement): LintProblem[] {
  const { start, nodes, queries } = statement;
  if (start.key === "DROP") return checkDrop(start, nodes);
  if (!isDefinition(statement)) {
    return queries.flatMap(({ verb, target }) => (verb.key === "SELECT" && target ? checkNameLength(target.at) : []));
  }
  const routine = findRoutineKeyword(statement);
  if (routine) return [reportUnsupported("routine", routine)];

  const problems: LintProblem[] = [];
  const condition = nodes.find(({ key }) => key === "IF");
  if (condition) problems.push(reportUnsupported("ifExists", condition));

  const table = findDefinedTable(statement);
  if (table && start.key === "CREATE") problems.push(...checkNameLength(table.name));
  const indexAndConstraintNames = listNodeSequences(nodes).flatMap((sequence) =>
    sequence.filter((node, index) => isName(node) && ["INDEX", "CONSTRAINT"].includes(sequence[index - 1]?.key ?? "")),
  );
  const columns = table && nodes[1]?.key !== "VIEW" ? listColumnDefinitions(start, table.rest) : [];
  return [...problems, ...indexAndConstraintNames.flatMap(checkNameLength), ...columns.flatMap(checkColumnType)];
}

function checkDrop(start: SqlNode, nodes: readonly SqlNode[]): LintProblem[] {
  const [, object, next] = nodes;
  if (next?.key === "IF") return [reportUnsupported("ifExists", next)];
  return object?.key === "INDEX" && readDottedName(nodes, 2).parts.length < 2
    ? [reportUnsupported("dropIndex", start)]
    : [];
}

const checkNameLength = (name: SqlNode) =>
  unquoteName(name).length > PORTABLE_NAME ? [reportUnportable("longName", name)] : [];

/** Each column's definition, from its name on. */
function listColumnDefinitions(start: SqlNode, rest: readonly SqlNode[]): SqlNode[][] {
  const listed = (list: SqlNode | undefined) => (isBrackets(list) && !isSubquery(list) ? splitAt(list.nodes, ",") : []);
  if (start.key === "CREATE") return listed(rest[0]);
  if (!["ADD", "ALTER", "MODIFY"].includes(rest[0]?.key ?? "")) return [];
  return splitAt(rest, ",").flatMap((action) => {
    const from = action.findIndex(({ key }) => !/^(?:ADD|ALTER|MODIFY|COLUMN|IF|NOT|EXISTS)$/.test(key));
    return isBrackets(action[from]) ? listed(action[from]) : [action.slice(from).filter(({ key }) => key !== "TYPE")];
  });
}

function checkColumnType([name, type, size]: readonly SqlNode[]): LintProblem[] {
  if (NOT_A_COLUMN.has(name?.key) || !isName(type) || NOT_A_TYPE.has(type.key)) return [];
  const key = unquoteName(type).toUpperCase();
  if (!TYPES.has(key)) {
    const rule = DOUBTFUL_TYPES.has(key) ? "unportable-syntax" : "unsupported-syntax";
    return [createProblem(rule, type, m.unknownType(key, TYPE_REPLACEMENTS.get(key) ?? [...TYPES].join(", ")))];
  }
  const length = isBrackets(size) ? size.nodes[0] : undefined;
  const most = MAX_LENGTHS.get(key);
  if (!length || !most) return [];
  if (length.key === "MAX" || Number(length.text) > most)
    return [createProblem("unsupported-syntax", type, m.tooLong(key, most))];
  return key === "NVARCHAR" && Number(length.text) > PORTABLE_NVARCHAR ? [reportUnportable("longNvarchar", type)] : [];
}
