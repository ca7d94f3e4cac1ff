/** One bullet of a plan's list, with its paths as they were spelt. */
export interface PlanEntry {
  path: string;
  why: string;
  /** Where the file is moved from. */
  from?: string;
  deleted?: boolean;
}

const ARROW = /^\s*(?:→|->|=>)\s*/;
const DELETE_BEFORE = /^(?:delete|remove|删除)[\s:：]*(?=`)|^(?:delete|remove|删除)[\s:：]+(?=\S+\.\w)/i;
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

function takePath(text: string, exists: (path: string) => boolean): { path: string; rest: string } {
  const [taken, quoted] = text.match(/^[^`/\\.]{0,12}`([^`]+)`\**/) ?? [];
  if (taken && quoted) return { path: quoted.trim(), rest: text.slice(taken.length) };
  const plain = text.replace(/^\*\*(.+?)\*\*/, "$1").trim();
  const [bare = ""] = plain.split(/\s[-—–#(]|:(?:\s|$)|[：（，→]|——|->|=>/, 1);
  const words = bare.trim().split(" ").slice(0, 20);
  const starts = words.map((_, last) => words.slice(0, last + 1).join(" "));
  const path = starts.findLast(exists) ?? starts.find((start) => /\.\w+$|[/\\]$/.test(start)) ?? words[0] ?? "";
  return { path, rest: plain.slice(path.length) };
}

const trimReason = (rest: string) => rest.replace(/^[\s\-—–:：，#]+/, "").trim();
