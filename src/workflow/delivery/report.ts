// The delivery report, in Markdown, for a reviewer or a customer who never saw the conversation.
// It opens with the verdict and with what a reviewer must read, and then gives the record.
import { localize, type Phrase } from "../../core/language.ts";
import type { Project } from "../../core/project.ts";
import { describeVerdict, listProofSections } from "../../proof/describe.ts";
import { openSnapshots } from "../../workspace/snapshots/open.ts";
import { REVERT_COMMAND } from "../../workspace/snapshots/patch.ts";
import { m as shown } from "../gates/status/messages.ts";
import { extractApproach } from "../plan/parse.ts";
import type { WorkflowContext } from "../run/context.ts";
import { readPhaseDocuments } from "../run/documents.ts";
import { formatLocalTime, listBriefly } from "../run/format.ts";
import { chooseProfile } from "../run/products.ts";
import type { Delivery, Run } from "../run/record.ts";
import { listAnnouncedTests, listRunFiles, mergeDistinct, runTitle } from "../run/run.ts";
import { escapeInline, toBlockQuote, toCodeBlock, toCodeSpan } from "./markdown.ts";
import { m } from "./messages.ts";
import { type Translate, tabulate, tabulateEvidence, tabulateFacts, tabulateFiles } from "./tables.ts";

/** A paragraph of the report. One that is empty, false or undefined is left out. */
type Part = Phrase | false | undefined;

const MAX_NAMED = 50;

export async function buildDeliveryReport(
  { project, products }: WorkflowContext,
  run: Run,
  delivery: Delivery,
): Promise<string> {
  const t: Translate = (phrase) => localize(phrase, project.language);
  const documents = await readPhaseDocuments(project, run.id);
  const profile = chooseProfile(products, run);
  const section = (heading: Phrase, ...parts: Part[]) => {
    const body = parts.flatMap((part) => (part ? t(part) : []));
    return body.length ? [`## ${t(heading)}`, ...body] : [];
  };
  const quote = (text: string) => text && toBlockQuote(text);
  const product = [t(run.product ? profile.title : m.undecided), run.version].filter(Boolean).join(" ");

  const parts: Part[] = [
    `# ${t(m.title(escapeInline(runTitle(run))))}`,
    ...buildOpening(t, run, delivery),
    ...section(m.rehearsal, await quoteRehearsal(project, run, delivery)),
    ...section(m.readFirst, ...buildReadFirst(t, run, delivery)),
    ...section(
      m.requirement,
      toBlockQuote(run.requirement),
      tabulate(
        t,
        [shown.field.id, shown.field.product, shown.field.mode, m.started, m.finished],
        [[run.id, product, m.modes[run.mode], formatLocalTime(run.at), formatLocalTime(delivery.at)]],
      ),
    ),
    ...section(m.facts, tabulateFacts(t, products.labels, run)),
    ...section(m.specification, quote(documents.spec)),
    ...section(m.approach, quote(extractApproach(documents.plan))),
    ...section(m.changedFiles, ...buildChangedFiles(t, run, delivery)),
    ...section(m.evidence, tabulateEvidence(t, run), quote(documents.verify)),
    ...section(profile.title, delivery.productReport),
    ...section(shown.field.risk, run.risk ? m.risk(m.levels[run.risk.level], escapeInline(run.risk.reason)) : m.noRisk),
    ...section(m.release, quote(documents.ship)),
    ...section(m.rollback, ...buildRollback(delivery)),
  ];
  return project.redactor.mask(`${parts.flatMap((part) => (part ? t(part) : [])).join("\n\n")}\n`);
}

/** The verdict, with its first sentence in bold, and what it rests on. */
function buildOpening(t: Translate, run: Run, { proof, unprovedBecause, changedBeforeWord }: Delivery): Part[] {
  const last = run.verifications.at(-1);
  const headline = t(describeVerdict(proof)).replace(/^(.+?[.。]) ?(.*)$/s, "**$1** $2");
  const parts: Part[] = [headline.trimEnd()];

  // kcode delivers no change whose check fails, so `failed` here is the user's own later word.
  const isUsersWord = proof.verdict === "attested" || proof.verdict === "failed";
  if (last && isUsersWord) {
    const words = escapeInline(last.command);
    const cameAfterDelivery = changedBeforeWord !== undefined;
    parts.push(cameAfterDelivery ? m.laterWord(formatLocalTime(last.at), words) : m.usersWord(words));
  }
  if (changedBeforeWord?.length) parts.push(m.changedBeforeWord(nameFiles(changedBeforeWord)));
  if (unprovedBecause !== undefined) parts.push(m.deliveredUnproved(escapeInline(unprovedBecause)));

  // A bare "unproved" is given where the last pass was stale, and so was not for the delivered files.
  const isBareUnproved = proof.verdict === "unproved" && proof.reason === undefined && proof.noticed === 0;
  if (last?.by === "kcode" && !isBareUnproved) parts.push(m.check(toCodeSpan(last.command)));
  return parts;
}

/** A rehearsal proves no more than the rows that it shows, so they stand in the report itself. */
async function quoteRehearsal(
  project: Project,
  { verifications, evidenceFiles }: Run,
  { proof }: Delivery,
): Promise<Part> {
  const stored = proof.reason === "rehearsed" && evidenceFiles[verifications.at(-1)?.file ?? ""];
  const output = stored && (await openSnapshots(project)).readAdded(stored);
  return output ? toCodeBlock(String(output).trimEnd()) : undefined;
}

/** Lines that the check does not notice, tests whose demands changed, the review, and what the user let through. */
function buildReadFirst(t: Translate, run: Run, { proof, review, files }: Delivery): Part[] {
  const parts: Part[] = [];
  const addSection = (title: Phrase, ...body: Part[]) => {
    if (body.some(Boolean)) parts.push(`### ${t(title)}`, ...body);
  };

  for (const { title, items, output } of listProofSections(proof)) {
    addSection(title, items.length > 0 && toCodeBlock(items.join("\n")), output && toCodeBlock(output));
  }

  if (files.length > 0) addSection(m.review, ...describeReview(review));

  const gaps = run.evidence.flatMap((entry) => entry.unchecked ?? []).map((gap) => `- ${escapeInline(t(gap))}`);
  addSection(m.unchecked, mergeDistinct(gaps).join("\n"));

  const announced = listAnnouncedTests(run).filter((path) => proof.changedTests.includes(path));
  const accepted = listRunFiles(run, (file) => file.accepted !== undefined);
  addSection(
    m.exceptions,
    announced.length > 0 && m.announced(nameFiles(announced)),
    accepted.length > 0 && m.accepted(nameFiles(accepted)),
    run.waiver && m.waived(escapeInline(run.waiver)),
  );
  return parts;
}

function describeReview(review: Delivery["review"]): Part[] {
  if (!review) return [m.notReviewed];
  return [review.honest ? m.reviewAgreed : m.reviewObjected, toBlockQuote(review.reason)];
}

function buildChangedFiles(t: Translate, { approval }: Run, delivery: Delivery): Part[] {
  const { files, alsoChanged, generated } = delivery;
  return [
    tabulateFiles(t, delivery) || m.noChanges,
    files.some(({ inPatch }) => inPatch) && m.seeDiff,
    approval && m.approvedAt(formatLocalTime(approval.at), approval.seen),
    approval?.remark && m.approvedWith(escapeInline(approval.remark)),
    alsoChanged.length > 0 && m.alsoChanged(nameFiles(alsoChanged)),
    generated.length > 0 && m.generated(nameFiles(generated)),
  ];
}

function buildRollback({ files }: Delivery): Part[] {
  const byHand = files.filter(({ inPatch }) => !inPatch).map(({ path }) => path);
  const scripts = files.filter(({ path, after }) => after && /\.k?sql$/i.test(path)).map(({ path }) => path);
  const isInPatch = byHand.length < files.length;
  return [
    files.length === 0 && m.nothingToUndo,
    isInPatch && m.applyInReverse,
    isInPatch && toCodeBlock(`${REVERT_COMMAND} path/to/changes.diff`),
    byHand.length > 0 && m.restoreByHand(nameFiles(byHand)),
    scripts.length > 0 && m.scriptsStay(nameFiles(scripts)),
  ];
}

const nameFiles = (paths: string[]) => listBriefly(paths.map(toCodeSpan), MAX_NAMED);
