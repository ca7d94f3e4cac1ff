import type { Design } from "../metadata/design.ts";
import type { Candidate, LiveAnswer } from "../metadata/live/source.ts";
import { readResultDesigns } from "../metadata/read/query.ts";

type Query = (sql: string, ...values: unknown[]) => Promise<Record<string, unknown>[]>;

const MOST_CANDIDATES = 30;

/** A form with its ancestors, their extensions, their layouts and the ids of the forms that they refer to. */
export async function readDesignTables(query: Query, form: string, label: string): Promise<LiveAnswer> {
  const has = async (table: string) => (await query("SELECT 1 WHERE to_regclass($1) IS NOT NULL", table)).length > 0;
  const names = (await has("t_meta_entitydesign_l"))
    ? "(SELECT fid, fname FROM t_meta_entitydesign_l WHERE flocaleid = 'zh_CN')"
    : "(SELECT ''::text AS fid, NULL::text AS fname)";
  const forms = `t_meta_entitydesign e LEFT JOIN ${names} l ON l.fid = e.fid`;
  const matching = (condition: string) =>
    query(
      `SELECT e.fid, e.fnumber, l.fname FROM ${forms} WHERE ${condition} ORDER BY length(e.fnumber), 2 LIMIT ${MOST_CANDIDATES}`,
      form,
    );

  let rows = await matching("lower(e.fnumber) = lower($1) OR e.fid = $1");
  // An extension usually has its original's name.
  if (!rows.length) rows = await matching("l.fname = $1 AND coalesce(trim(e.fmasterid), '') IN ('', e.fid)");
  const [only] = rows;
  if (!only)
    return {
      candidates: (await matching("strpos(lower(e.fnumber || ' ' || coalesce(l.fname, '')), lower($1)) > 0")).map(
        toCandidate,
      ),
    };
  if (rows.length > 1) return { candidates: rows.map(toCandidate) };

  const id = String(only.fid);
  const designs: Design[] = [];
  const asked = new Set<string>();
  for (let wanted = [id]; wanted.length; ) {
    for (const each of wanted) asked.add(each);
    const related = await query(
      `SELECT e.*, l.fname FROM ${forms} WHERE (e.fid = ANY($1) OR e.fmasterid = ANY($1)) AND NOT e.fid = ANY($2)`,
      wanted,
      designs.map((design) => design.id),
    );
    designs.push(...readResultDesigns(related, { label }));
    wanted = [...new Set(designs.flatMap((design) => [design.id, ...design.ancestors]))].filter(
      (each) => !asked.has(each),
    );
  }

  const layouts = (await has("t_meta_formdesign"))
    ? await query("SELECT * FROM t_meta_formdesign WHERE fid = ANY($1)", [...asked])
    : [];
  const lookups = designs.flatMap(({ elements }) => elements.flatMap(({ values }) => values.lookup || []));
  const targets = (await query("SELECT fid, fnumber FROM t_meta_entitydesign WHERE fid = ANY($1)", lookups)).map(
    ({ fid, fnumber }): Design => ({
      family: "cosmic",
      id: String(fid),
      part: "lookup",
      formId: String(fnumber),
      ancestors: [],
      elements: [],
      source: { label },
    }),
  );
  if (!designs.some((design) => design.id === id)) return { candidates: [] };
  return { id, designs: [...designs, ...readResultDesigns(layouts, { label }), ...targets] };
}

const toCandidate = ({ fnumber, fname }: Record<string, unknown>): Candidate => ({
  formId: String(fnumber),
  formName: typeof fname === "string" ? fname : null,
});
