import type { Design } from "../metadata/design.ts";
import type { Candidate, LiveAnswer } from "../metadata/live/source.ts";
import { readResultDesigns } from "../metadata/read/query.ts";

type Query = (sql: string, ...values: unknown[]) => Promise<Record<string, unknown>[]>;

const MOST_CANDIDATES = 30;

/** A form with its ancestors, their extensions, their layouts and the ids of the forms that they refer to. */
export async function readDesignTables(query: Query, form: string, label: string): Promise<LiveAnswer> {
  const hasTable = async (table: string) =>
    (await query("SELECT 1 WHERE to_regclass($1) IS NOT NULL", table)).length > 0;
  const names = (await hasTable("t_meta_entitydesign_l"))
    ? "(SELECT fid, fname FROM t_meta_entitydesign_l WHERE flocaleid = 'zh_CN')"
    : "(SELECT ''::text AS fid, NULL::text AS fname)";
  const namedForms = `t_meta_entitydesign e LEFT JOIN ${names} l ON l.fid = e.fid`;
  const selectForms = (condition: string) =>
    query(
      `SELECT e.fid, e.fnumber, l.fname FROM ${namedForms} WHERE ${condition} ORDER BY length(e.fnumber), 2 LIMIT ${MOST_CANDIDATES}`,
      form,
    );

  let rows = await selectForms("lower(e.fnumber) = lower($1) OR e.fid = $1");
  // An extension usually has its original's name, so a name is looked for among the originals.
  if (rows.length === 0) rows = await selectForms("l.fname = $1 AND coalesce(trim(e.fmasterid), '') IN ('', e.fid)");
  const [only] = rows;
  if (!only) {
    const similar = await selectForms("strpos(lower(e.fnumber || ' ' || coalesce(l.fname, '')), lower($1)) > 0");
    return { candidates: similar.map(toCandidate) };
  }
  if (rows.length > 1) return { candidates: rows.map(toCandidate) };

  // Each round reads the wanted designs and their extensions, which name the ancestors for the next round.
  const id = String(only.fid);
  const designs: Design[] = [];
  const asked = new Set<string>();
  let wanted = [id];
  while (wanted.length > 0) {
    for (const each of wanted) asked.add(each);
    const related = await query(
      `SELECT e.*, l.fname FROM ${namedForms} WHERE (e.fid = ANY($1) OR e.fmasterid = ANY($1)) AND NOT e.fid = ANY($2)`,
      wanted,
      designs.map((design) => design.id),
    );
    designs.push(...readResultDesigns(related, { label }));
    const mentioned = new Set(designs.flatMap((design) => [design.id, ...design.ancestors]));
    wanted = [...mentioned].filter((each) => !asked.has(each));
  }
  if (!designs.some((design) => design.id === id)) return { candidates: [] };

  const layouts = (await hasTable("t_meta_formdesign"))
    ? await query("SELECT * FROM t_meta_formdesign WHERE fid = ANY($1)", [...asked])
    : [];
  const lookups = await readLookups(query, designs, label);
  return { id, designs: [...designs, ...readResultDesigns(layouts, { label }), ...lookups] };
}

/** A base data field names its target by fid, and people know it by its form id. */
async function readLookups(query: Query, designs: readonly Design[], label: string): Promise<Design[]> {
  const ids = designs.flatMap(({ elements }) => elements.flatMap(({ values }) => values.lookup || []));
  const rows = await query("SELECT fid, fnumber FROM t_meta_entitydesign WHERE fid = ANY($1)", ids);
  return rows.map(({ fid, fnumber }) => ({
    family: "cosmic",
    id: String(fid),
    part: "lookup",
    formId: String(fnumber),
    ancestors: [],
    elements: [],
    source: { label },
  }));
}

const toCandidate = ({ fnumber, fname }: Record<string, unknown>): Candidate => ({
  formId: String(fnumber),
  formName: typeof fname === "string" ? fname : null,
});
