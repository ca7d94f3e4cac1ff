import type { Phrase } from "../core/language.ts";
import type { Blocker, RunUnderCheck } from "../core/profile.ts";
import type { Project } from "../core/project.ts";
import type { SourceFinding } from "../core/sarif.ts";
import { oneOf, opt } from "../core/schema.ts";
import { PRODUCTS } from "../core/settings/kingdee.ts";
import type { Guard, Tool } from "../core/tool.ts";

export type Product = (typeof PRODUCTS)[number];

/** Cosmic is the Java platform under cangqiong, xinghan and flagship; Enterprise is .NET. */
export type Family = "cosmic" | "enterprise";

export const familyOf = (product: Product): Family => (product === "enterprise" ? "enterprise" : "cosmic");

/** The `product` parameter of a tool. It may be left out where the run or the project settles it. */
export const PRODUCT_PARAMETER = opt(oneOf(PRODUCTS));

/** What is known of the product. A checkout shows its family, but nothing in it tells the Cosmic products apart. */
export interface Target {
  product?: Product;
  family?: Family;
}

export interface SubjectContext {
  project: Project;
  /** The given product, else the active run's, the settings' or what the checkout shows. */
  target(given?: Product): Promise<Target>;
  /** The active run's facts, by label; empty outside a run. */
  facts(): Promise<Readonly<Record<string, string>>>;
  /** Those of these files that the model may have written. */
  writtenByModel(paths: readonly string[]): Promise<string[]>;
  searchLessons(words: string, limit: number): Promise<{ title: string; text: string; source: string }[]>;
}

/** One subject of Kingdee work. Its index.ts holds only declarations, and imports the rest when it is used. */
export interface Subject {
  tools: readonly Tool[];
  guards?: readonly Guard[];
  /** Blockers in what the run has changed. Asked at every gate from execute on, in both modes. */
  check?(run: RunUnderCheck, signal: AbortSignal): Promise<Blocker[]>;
  /** Places outside the project that may be read without asking. Those that do not hold `wanted` may be left out. */
  readRoots?(wanted: string): Promise<string[]>;
  /** Its part of the delivery report. */
  report?(run: RunUnderCheck): Promise<Phrase | undefined>;
}

/** What `kd_check` and `kd_ksql_lint` report. */
export interface CheckFinding extends SourceFinding {
  /** A report on many files only counts it. */
  isMinor?: boolean;
}
