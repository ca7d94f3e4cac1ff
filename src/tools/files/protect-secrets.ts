// A model that changes a file with masked values in it must neither reveal one nor lose one.
import { Failure } from "../../core/failure.ts";
import { ANY_MASK, createRedactor } from "../../core/redact.ts";
import { parseYesOrNo } from "../../core/reply.ts";
import { m } from "../messages.ts";
import type { ToolState } from "../state.ts";
import { type MaskedFile, type Secret, toLf } from "./masked-file.ts";
import type { Replacement } from "./replacements.ts";

export interface Rewrite {
  path: string;
  before: MaskedFile;
  after: MaskedFile;
  replacements: readonly Replacement[];
  /** The text that the model gave to find the places to change. */
  quoted: readonly string[];
}

/** Throws where a change would show a hidden value, or destroy one without the user's yes. */
export async function protectSecrets(state: ToolState, rewrite: Rewrite, signal: AbortSignal): Promise<void> {
  const { path, before, after, replacements, quoted } = rewrite;
  if (before.secrets.length + after.secrets.length === 0) return;

  const written = replacements.map(({ text }) => text).join("\n");
  noteSeenValues(state, [...before.secrets, ...after.secrets], [written, ...quoted].join("\n"));

  const isUnseen = ({ stored }: Secret) => !state.seenSecrets.has(stored);
  const replaced = replacements.flatMap(({ start, end }) =>
    before.secrets.slice(before.masksBefore(start), before.masksBefore(end)),
  );
  const putBack = Array.from(written.matchAll(ANY_MASK), ([mask]) => before.valueByMask.get(mask) ?? "");
  const takenOut = replaced.map(({ stored }) => stored);
  const growth = subtract(putBack, takenOut);
  if (wouldExpose(rewrite, growth, before.secrets.filter(isUnseen))) throw new Failure("invalid_input", m.wouldExpose);

  const lost = replaced.filter(isUnseen).filter(({ stored }) => (growth.get(stored) ?? 0) < 0);
  await confirmLoss(state, path, before, lost, signal);
}

/** A value that the model itself has spelt out is no secret from it. */
function noteSeenValues({ seenSecrets }: ToolState, secrets: readonly Secret[], typed: string): void {
  const values = new Set(secrets.map(({ stored }) => stored));
  const redactor = createRedactor();
  // A short value counts only where it is typed as a secret: `user=root` does not show that the password is known.
  for (const { start, end } of redactor.findSecrets(typed, "typed.properties")) {
    if (values.has(typed.slice(start, end))) seenSecrets.add(typed.slice(start, end));
  }
  for (const [word] of typed.matchAll(/[^\s"'<>=;]{8,}/g)) if (values.has(word)) seenSecrets.add(word);
}

/**
 * A value is masked by what stands beside it, so renaming its key would show it. That is judged by the rules alone,
 * as a later process would, which does not know the value.
 */
function wouldExpose({ path, before, after }: Rewrite, growth: Map<string, number>, unseen: Secret[]): boolean {
  if (unseen.length === 0) return false;
  const hiddenBefore = findByRules(before, path);
  const hiddenAfter = findByRules(after, path);
  const maskGrowth = subtract(hiddenAfter, hiddenBefore);
  const byRules = new Set(hiddenBefore);

  // A value is exposed where the file gains more copies of it than it gains masks for it.
  return unseen.some(({ stored }) => byRules.has(stored) && (maskGrowth.get(stored) ?? 0) < (growth.get(stored) ?? 0));
}

function findByRules({ stored }: MaskedFile, path: string): string[] {
  const text = toLf(stored);
  return createRedactor()
    .findSecrets(text, path)
    .map(({ start, end }) => text.slice(start, end));
}

/** For each value, how many more times it is in the first list than in the second. */
function subtract(added: readonly string[], removed: readonly string[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const value of added) counts.set(value, (counts.get(value) ?? 0) + 1);
  for (const value of removed) counts.set(value, (counts.get(value) ?? 0) - 1);
  return counts;
}

const MAX_LINES_SHOWN = 10;

/** No flag and no standing yes covers this: the value may exist nowhere else, and the model cannot write it again. */
async function confirmLoss(
  state: ToolState,
  path: string,
  view: MaskedFile,
  lost: Secret[],
  signal: AbortSignal,
): Promise<void> {
  const keyFor = ({ mask }: Secret) => `${path}\0${mask}`;
  const unconfirmed = lost.filter((secret) => !state.droppedSecrets.has(keyFor(secret)));
  if (unconfirmed.length === 0) return;

  const lines = unconfirmed.slice(0, MAX_LINES_SHOWN).map(({ at, mask }) => {
    const lineStart = Math.max(view.text.lastIndexOf("\n", at) + 1, at - 100);
    return view.text.slice(lineStart, at).trimStart() + mask;
  });
  const question = {
    title: m.dropSecrets(path, unconfirmed.length),
    body: { format: "text", text: lines.join("\n") } as const,
    options: [
      { value: "no", label: m.keepSecrets },
      { value: "yes", label: m.dropThem },
    ],
  };
  const [answer = "no"] = (await state.ask?.(question, signal)) ?? [];
  if (parseYesOrNo(answer) !== "yes") throw new Failure("invalid_input", m.wouldDestroy(lines.join("\n")));
  for (const secret of unconfirmed) state.droppedSecrets.add(keyFor(secret));
}
