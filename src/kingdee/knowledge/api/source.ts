import type { SearchResult } from "../result.ts";

/** Somewhere that types and their members are declared or seen. */
export interface ApiSource {
  /**
   * The types of exactly this simple or full name, with all members or only one.
   * Undefined where it knows no such type; empty where it knows the type, and not the member.
   */
  findTypes(name: string, member?: string): SearchResult[] | undefined;
  /** Types whose name, or description, contains the keyword. */
  searchTypes(keyword: string, limit: number): SearchResult[];
  /** Methods of exactly this name, or unless `exactly`, any that contain it. One result for each type and name. */
  searchMethods(keyword: string, limit: number, exactly: boolean): SearchResult[] | Promise<SearchResult[]>;
  close?(): void;
}

/** `isNamed("kd.bos.orm.QFilter", "qfilter")` is true, and so is any other ending that starts after a dot. */
export const isNamed = (fullName: string, name: string): boolean =>
  `.${fullName}`.toLowerCase().endsWith(`.${name.toLowerCase()}`);

export const contains = (text: string, keyword: string): boolean => text.toLowerCase().includes(keyword.toLowerCase());
