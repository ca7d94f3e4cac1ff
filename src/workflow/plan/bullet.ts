/** One bullet of a plan's list, with its paths as they were spelt. */
export interface PlanEntry {
  path: string;
  why: string;
  /** Where the file is moved from. */
  from?: string;
  deleted?: boolean;
}

const ARROW = /^\s*(?:→|->|=>)\s*/;
/** "delete src/a.js" or "删除：`a`" */
const DELETE_BEFORE = /^(?:delete|remove|删除)[\s:：]*(?=`)|^(?:delete|remove|删除)[\s:：]+(?=\S+\.\w)/i;
/** "src/a.js (delete)" */
const DELETE_AFTER = /^\s*[(（](?:deleted?|removed?|删除)[)）]/i;

/**
 * Reads "path — why", "path (delete) — why" and "old → new — why", with each path bare or in backticks.
 * `exists` settles a name that has spaces in it.
 */
export function parseBullet(bullet: string, exists: (path: string) => boolean): PlanEntry {
  const first = takePath(bullet.replace(DELETE_BEFORE, ""), exists);
  if (ARROW.test(first.rest)) {
    const second = takePath(first.rest.replace(ARROW, ""), exists);
    return { path: second.path, from: first.path, why: trimReason(second.rest) };
  }
  const deleted = DELETE_BEFORE.test(bullet) || DELETE_AFTER.test(first.rest);
  return { path: first.path, deleted, why: trimReason(first.rest.replace(DELETE_AFTER, "")) };
}

/** A path in backticks, after at most a few words: "**New:** `src/a.js`". */
const QUOTED_PATH = /^[^`/\\.]{0,12}`([^`]+)`\**/;
/** What ends a bare path: a dash, a bracket, a colon or an arrow. */
const END_OF_PATH = /\s[-—–#(]|:(?:\s|$)|[：（，→]|——|->|=>/;
const MAX_WORDS_IN_PATH = 20;

function takePath(text: string, exists: (path: string) => boolean): { path: string; rest: string } {
  const [taken, quoted] = text.match(QUOTED_PATH) ?? [];
  if (taken && quoted) return { path: quoted.trim(), rest: text.slice(taken.length) };

  const withoutBold = text.replace(/^\*\*(.+?)\*\*/, "$1").trim();
  const [bare = ""] = withoutBold.split(END_OF_PATH, 1);
  // In "my docs/a.md needs a title" the path may be any run of words from the start. The longest that exists is
  // taken, or else the shortest that looks like a path.
  const words = bare.trim().split(" ").slice(0, MAX_WORDS_IN_PATH);
  const candidates = words.map((_, last) => words.slice(0, last + 1).join(" "));
  const looksLikePath = (candidate: string) => /\.\w+$|[/\\]$/.test(candidate);
  const path = candidates.findLast(exists) ?? candidates.find(looksLikePath) ?? words[0] ?? "";
  return { path, rest: withoutBold.slice(path.length) };
}

const trimReason = (rest: string) => rest.replace(/^[\s\-—–:：，#]+/, "").trim();
