import { isSubquery } from "../syntax/queries.ts";
import type { ParsedStatement } from "../syntax/script.ts";
import {
  dottedName,
  isBrackets,
  isName,
  listNodeSequences,
  type Node,
  splitAt,
  unquoteName,
  words,
} from "../syntax/tree.ts";
import { unportable, unsupported } from "./constructs.ts";
import { DOUBTFUL_TYPES, MAX_LENGTHS, PORTABLE_NAME, PORTABLE_NVARCHAR, TYPE_INSTEAD, TYPES } from "./grammar.ts";
import { m } from "./messages.ts";
import { type LintProblem, problem } from "./rule.ts";
import { definedBy } from "./tables.ts";

const ROUTINES = words("PROCEDURE PROC FUNCTION TRIGGER");
const NOT_A_COLUMN = words("CONSTRAINT PRIMARY FOREIGN UNIQUE CHECK KEY INDEX LIKE DEFAULT DROP RENAME ALTER");
const NOT_A_TYPE = words("SET DROP DEFAULT NOT NULL AS");

/** The dialect rules for CREATE, ALTER and DROP. */
export function definitionProblems(statement: ParsedStatement): LintProblem[] {
  const { start, nodes, queries } = statement;
  const into = queries.flatMap(({ verb, target }) => (verb.key === "SELECT" && target ? target.at : []));
  if (start.key === "DROP") return ofDrop(start, nodes);
  if (start.key !== "CREATE" && start.key !== "ALTER") return into.flatMap(ofName);
  const routine = nodes.slice(1, 4).find(({ key }) => ROUTINES.has(key));
  if (routine) return [unsupported("routine", routine)];
  const condition = nodes.find(({ key }) => key === "IF");
  const table = definedBy(statement);
  const named = listNodeSequences(nodes).flatMap((run) =>
    run.filter((node, index) => isName(node) && ["INDEX", "CONSTRAINT"].includes(run[index - 1]?.key ?? "")),
  );
  const columns = table && nodes[1]?.key !== "VIEW" ? columnsOf(start, table.rest) : [];
  return [
    ...(condition ? [unsupported("ifExists", condition)] : []),
    ...(table && start.key === "CREATE" ? [table.name, ...named] : named).flatMap(ofName),
    ...columns.flatMap(ofColumn),
  ];
}

function ofDrop(start: Node, nodes: readonly Node[]): LintProblem[] {
  const [, object, next] = nodes;
  if (next?.key === "IF") return [unsupported("ifExists", next)];
  return object?.key === "INDEX" && dottedName(nodes, 2).parts.length < 2 ? [unsupported("dropIndex", start)] : [];
}

const ofName = (name: Node) => (unquoteName(name).length > PORTABLE_NAME ? [unportable("longName", name)] : []);

/** Each column's definition, from its name on. */
function columnsOf(start: Node, rest: readonly Node[]): Node[][] {
  const listed = (list: Node | undefined) => (isBrackets(list) && !isSubquery(list) ? splitAt(list.nodes, ",") : []);
  if (start.key === "CREATE") return listed(rest[0]);
  if (!["ADD", "ALTER", "MODIFY"].includes(rest[0]?.key ?? "")) return [];
  return splitAt(rest, ",").flatMap((action) => {
    const from = action.findIndex(({ key }) => !/^(?:ADD|ALTER|MODIFY|COLUMN|IF|NOT|EXISTS)$/.test(key));
    return isBrackets(action[from]) ? listed(action[from]) : [action.slice(from).filter(({ key }) => key !== "TYPE")];
  });
}

function ofColumn([name, type, size]: readonly Node[]): LintProblem[] {
  if (NOT_A_COLUMN.has(name?.key) || !isName(type) || NOT_A_TYPE.has(type.key)) return [];
  const key = unquoteName(type).toUpperCase();
  if (!TYPES.has(key)) {
    const rule = DOUBTFUL_TYPES.has(key) ? "unportable-syntax" : "unsupported-syntax";
    return [problem(rule, type, m.unknownType(key, TYPE_INSTEAD.get(key) ?? [...TYPES].join(", ")))];
  }
  const length = isBrackets(size) ? size.nodes[0] : undefined;
  const most = MAX_LENGTHS.get(key);
  if (!length || !most) return [];
  if (length.key === "MAX" || Number(length.text) > most)
    return [problem("unsupported-syntax", type, m.tooLong(key, most))];
  return key === "NVARCHAR" && Number(length.text) > PORTABLE_NVARCHAR ? [unportable("longNvarchar", type)] : [];
}
