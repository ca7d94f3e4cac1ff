import type { Phrase } from "../../core/language.ts";
import { drawButton } from "./dom.ts";
import { m } from "./messages.ts";

/** What a page is drawn for. */
export interface PageQuery {
  words: string;
  /** Empty for all projects. */
  project: string;
  /** A list is shown a part at a time. */
  limit: number;
  more(): void;
  /** It grows whenever the user asks for another list. */
  visit: number;
  /** Does a change, shows its error if it has one, and reads the page again. */
  act(change: () => Promise<unknown>): void;
}

export interface Page {
  content: Node;
  /** What the project filter offers, where the page has one. */
  projects?: string[];
  /** Why a part of it is missing. */
  problem?: Phrase;
}

export const drawMoreButton = (shown: readonly unknown[], { limit, more }: PageQuery) =>
  shown.length >= limit && drawButton("more", m.more, more);
