// A proof in words: for people in their language, and for the model as something to repair.
import { joinPhrases, type Phrase } from "../core/language.ts";
import { m } from "./messages.ts";
import type { Proof, ProofReason } from "./proof.ts";

/** One line that opens with the verdict, says what was shown, and counts the lines that the check does not notice. */
export function describeVerdict(proof: Proof): Phrase {
  const { verdict, reason, noticed, unnoticed } = proof;
  if (reason === "rehearsed") return m.reasons.rehearsed;
  const sentences: Phrase[] = [m.verdicts[verdict]];
  if (reason) sentences.push(m.reasons[reason]);
  if (verdict === "proved") sentences.push(noticed ? m.provedWithFaults(noticed) : m.provedWithoutFaults);
  if (verdict === "preserved") sentences.push(noticed ? m.preservedWithFaults(noticed) : m.preservedWithoutFaults);
  if (unnoticed.length) sentences.push(m.countUnnoticed(unnoticed.length));
  return joinPhrases(sentences, " ");
}

export interface ProofSection {
  title: Phrase;
  items: string[];
  /** What the check printed. */
  output?: string;
}

/** What a reviewer must read, the most important first. Nothing is left out. */
export function listProofSections(proof: Proof): ProofSection[] {
  const { unnoticed, untried, oldTests, oldTestsOutput, changedTests, editedTests, output } = proof;
  const otherTests = editedTests.filter((path) => !changedTests.includes(path));
  const sections: ProofSection[] = [
    { title: m.unnoticedTitle, items: unnoticed.map(({ path, line, fault }) => `${path}:${line}  ${fault}`) },
    { title: oldTests === "unread" ? m.unreadTitle : m.brokenTitle, items: changedTests, output: oldTestsOutput },
    { title: m.outputTitle, items: [], output },
    { title: m.untriedTitle, items: untried.map(({ path, line }) => `${path}:${line}`) },
    { title: m.editedTitles[oldTests], items: otherTests },
  ];
  return sections.filter((section) => section.items.length > 0 || section.output);
}

/** The verdict and its sections as plain text, with at most `maxItems` lines in each list. */
export function describeProof(proof: Proof, maxItems = 10): Phrase {
  const sections = listProofSections(proof).map(({ title, items, output }) =>
    joinPhrases([
      m.heading(title),
      ...items.slice(0, maxItems).map((item) => `  ${item}`),
      items.length > maxItems && m.more(items.length - maxItems),
      output?.replace(/^/gm, "  | "),
    ]),
  );
  return joinPhrases([describeVerdict(proof), ...sections]);
}

/** The user's next step for a change that was not proved. */
export const describeNextStep = ({ reason }: Proof): Phrase | undefined => reason && m.nextSteps[reason];

const REPAIRS: Partial<Record<ProofReason, string>> = {
  planned_code_unchanged: "The plan lists code, but no code has changed. Make the planned change.",
  flaky: "The check both passed and failed on the same files. Find what makes it unreliable, and remove that.",
  passes_without_change:
    "The check also passes with your code changes taken out, so it says nothing about them. " +
    "Add a test that fails on the old code and passes on the new, and that the check runs.",
  code_not_read:
    "The check passes even when the changed code files hold garbage: it does not read them, or it cannot fail. " +
    "A new test will not help. The check must build and run these files, and fail when a test fails.",
  tests_inside_code:
    "The new tests are inside a new code file, so they vanish when the change is taken out. " +
    "Add a test in a file that existed before, or in a test file of its own.",
  no_fault_noticed:
    "The check passed with every fault that was planted in your changed lines. " +
    "Add assertions on what those lines do.",
  faults_refused:
    "The check objects to any edit of the changed lines, even a harmless one, as a formatter or a text search does. " +
    "It must run a test that fails on the old code. Leave such tools out of it, or join them to the tests with &&.",
};

const MAX_LINES_FOR_MODEL = 10;

/** What the model can do about an unproved change. Undefined where no repair can help, and only the user can. */
export function adviseRepair({ reason, unnoticed }: Proof): string | undefined {
  const advice = reason && REPAIRS[reason];
  if (!advice) return undefined;
  const missed = unnoticed.slice(0, MAX_LINES_FOR_MODEL).map(({ path, line, fault }) => `${path}:${line}  ${fault}`);
  return [advice, ...missed].join("\n");
}
