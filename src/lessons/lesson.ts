import { Failure } from "../core/failure.ts";
import type { Phrase } from "../core/language.ts";
import type { Redactor } from "../core/redact.ts";
import {
  arr,
  bool,
  compile,
  getProperties,
  isRecord,
  num,
  obj,
  oneOf,
  opt,
  type Schema,
  type Static,
  str,
} from "../core/schema.ts";
import { m } from "./messages.ts";

export const LESSON_KINDS = ["pitfall", "success", "workflow", "config", "api", "debug"] as const;

const CONTENT = obj({
  kind: opt(oneOf(LESSON_KINDS)),
  title: str({ maxLength: 300 }),
  problem: str({ maxLength: 8000 }),
  /** The approach that did not work. */
  wrong: opt(str({ maxLength: 8000 })),
  /** The approach that did. */
  fix: str({ maxLength: 16_000 }),
  tags: opt(arr(str({ maxLength: 100 }), { maxItems: 30 })),
  confidence: opt(num({ minimum: 0, maximum: 1 })),
});

export const LESSON_ID = /^[\w.:-]{1,64}$/;

const PROVENANCE = obj({
  id: opt(str({ pattern: LESSON_ID.source })),
  project: opt(str({ maxLength: 1000 })),
  shared: opt(bool()),
  origin: opt(str({ maxLength: 300 })),
  author: opt(str({ maxLength: 300 })),
  createdAt: opt(str({ maxLength: 40 })),
});

/** What a person or the side model writes. */
export type LessonDraft = Static<typeof CONTENT>;

/** A lesson in a file or from an endpoint: it may also say where it came from. */
export type LessonRecord = LessonDraft & Static<typeof PROVENANCE>;

/** Such a record once it has been checked and masked. */
export type ValidLessonRecord = Required<LessonDraft> & LessonRecord;

export interface Lesson extends Required<LessonRecord> {
  /** It came from a file or an endpoint, so whoever it names as its author, it is someone else's. */
  imported: boolean;
  /** A person has read it and let it be recalled unasked. */
  confirmed: boolean;
  /** The id of another project's near-duplicate. The two are one lesson, and each project sees only its own wording. */
  twinOf?: string;
}

/** The fields that a model is shown. */
export const TEXT_FIELDS = ["title", "problem", "wrong", "fix"] as const;

export const joinLessonText = ({ title, problem, wrong, fix, tags }: Lesson): string =>
  [title, problem, wrong, fix, ...tags].join("\n");

const checkContent = compile(CONTENT);
const checkProvenance = compile(PROVENANCE);

/** Checks a draft, fills in its defaults and masks its secrets. Unknown fields are left out. */
export function validateContent(draft: unknown, redactor: Redactor): Required<LessonDraft> {
  const content = requireValid(
    checkContent.validate({ title: "", problem: "", fix: "", ...pickKnownFields(draft, CONTENT) }),
  );
  const clean = (text = "") => redactor.mask(text.replace(/\r\n?/g, "\n")).trim();

  const title = clean(content.title).replace(/\s+/g, " ");
  const problem = clean(content.problem);
  const fix = clean(content.fix);
  const empty = Object.entries({ title, problem, fix }).flatMap(([name, text]) => (text ? [] : name));
  if (empty.length) throw new Failure("invalid_call", m.empty(empty));

  const { kind = "pitfall", confidence = 1 } = content;
  const tags = [...new Set(content.tags?.map((tag) => clean(tag)).filter(Boolean))];
  return { kind, title, problem, wrong: clean(content.wrong), fix, tags, confidence };
}

/** The fields of a draft in which storing it would mask something. */
export const listMaskedFields = (draft: object, redactor: Redactor): string[] =>
  Object.entries(draft).flatMap(([field, value]) =>
    [value].flat().some((text) => typeof text === "string" && redactor.mask(text) !== text) ? field : [],
  );

export function validateRecord(value: unknown, redactor: Redactor): ValidLessonRecord {
  const content = validateContent(value, redactor);
  const provenance = pickKnownFields(value, PROVENANCE);
  if (typeof provenance.id === "number") provenance.id = String(provenance.id);
  for (const [key, text] of Object.entries(provenance))
    if (typeof text === "string") provenance[key] = redactor.mask(text);
  return { ...requireValid(checkProvenance.validate(provenance)), ...content };
}

/** Other programs write null for what they leave out. */
function pickKnownFields(value: unknown, schema: Schema): Record<string, unknown> {
  if (!isRecord(value)) throw new Failure("invalid_call", m.notAnObject);
  return Object.fromEntries(
    Object.keys(getProperties(schema)).flatMap((key) => (value[key] == null ? [] : [[key, value[key]]])),
  );
}

function requireValid<T>(result: { ok: true; value: T } | { ok: false; errors: readonly { path: string }[] }): T {
  if (result.ok) return result.value;
  const fields = new Set(result.errors.map(({ path }) => path.split("/")[1] ?? ""));
  throw new Failure("invalid_call", m.invalid([...fields].map((field) => [field, describeDemand(field)])));
}

function describeDemand(field: string): Phrase {
  if (field === "kind") return m.demands.oneOf(LESSON_KINDS.join(", "));
  if (field === "tags" || field === "confidence" || field === "id" || field === "shared") return m.demands[field];
  return m.demands.text({ ...getProperties(CONTENT), ...getProperties(PROVENANCE) }[field]?.maxLength);
}
