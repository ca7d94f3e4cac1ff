// The Current and History tabs.
import type { Phrase } from "../../core/language.ts";
import type { FindingView, HistoryView } from "../views/findings.ts";
import { callApi } from "./api.ts";
import { drawCopyButton, drawEmptyState, drawTime, h, t } from "./dom.ts";
import { FINDING_KINDS, m } from "./messages.ts";
import { drawMoreButton, type Page, type PageQuery } from "./page.ts";
import { nameProject } from "./projects.ts";
import { drawTextWithCode } from "./text.ts";

const isUrgent = ({ kind }: FindingView) => kind === "loop" || kind === "intervention";

export async function loadConversationPage(query: PageQuery, conversation = ""): Promise<Page> {
  const findings = await callApi<FindingView[]>(`findings?${new URLSearchParams({ conversation })}`);
  if (!findings[0]) return { content: drawEmptyState(m.noFindings, m.howToStart) };
  const { agent, project, at } = findings[0];
  const urgent = findings.filter(isUrgent);
  const others = findings.filter((finding) => !isUrgent(finding)).slice(0, query.limit);
  const facts = h("p", "meta", h("span", "path", project), h("span", {}, m.count(findings.length)), drawTime(at));
  const drawSection = (id: string, ...children: (Node | false)[]) =>
    h("section", { id, className: "stack" }, ...children);
  const content = h(
    "div",
    { id: `conversation-${conversation}` },
    h("div", "heading", h("h1", {}, nameProject(project), h("span", "agent", agent)), facts),
    urgent.length > 0 && drawSection("urgent", h("h2", "label urgent", m.interventions), ...urgent.map(drawUrgentCard)),
    others.length > 0 &&
      drawSection(
        "others",
        h("h2", "label", m.findings),
        h("div", "card rows", ...others.map(drawFindingRow)),
        drawMoreButton(others, query),
      ),
  );
  return { content };
}

export async function loadHistoryPage(query: PageQuery): Promise<Page> {
  const parameters = new URLSearchParams({ project: query.project, limit: String(query.limit) });
  const { conversations, projects } = await callApi<HistoryView>(`history?${parameters}`);
  if (projects.length === 0) return { content: drawEmptyState(m.noHistory) };
  const links = conversations.map((summary) => drawConversationLink(summary, projects));
  return {
    content: h("div", "stack", h("div", "card rows", ...links), drawMoreButton(conversations, query)),
    projects,
  };
}

function drawConversationLink(summary: HistoryView["conversations"][number], projects: string[]) {
  const { conversation, agent, project, findings, updatedAt, loopedAt } = summary;
  const name = h("strong", {}, nameProject(project, projects));
  const loopBadge = loopedAt !== null && h("span", "badge loop", FINDING_KINDS.loop);
  return h(
    "a",
    { id: `open-${conversation}`, className: "past", href: `#history/${new URLSearchParams({ conversation })}` },
    h("div", {}, name, h("span", "agent", agent), h("p", "meta path", project)),
    h("p", "meta", loopBadge, h("span", {}, m.count(findings)), drawTime(updatedAt)),
  );
}

/** A finding that comes again has a new id, and is still the same card. */
const getCardId = ({ kind, loop, signature, id }: FindingView) =>
  kind === "loop" || kind === "failure" ? `${kind}-${loop ?? signature ?? id}` : String(id);

const drawProse = (text: Phrase) => h("p", "text", ...drawTextWithCode(t(text)));

const drawBadge = ({ kind }: FindingView) => h("span", `badge ${kind}`, FINDING_KINDS[kind] ?? kind);

const drawFacts = ({ times, step, at }: FindingView) =>
  h("p", "meta", times > 1 && h("strong", {}, `×${times}`), h("span", {}, m.step(step)), drawTime(at));

function drawBody({ message, excerpt, cause }: FindingView): Node[] {
  const [first = "", ...rest] = t(message).split("\n");
  return [
    h("h3", {}, ...drawTextWithCode(first)),
    rest.length > 0 && drawProse(rest.join("\n")),
    excerpt && h("pre", {}, excerpt),
    cause && drawProse(cause),
  ].flatMap((node) => node || []);
}

function drawUrgentCard(finding: FindingView) {
  const id = getCardId(finding);
  const { prompt } = finding;
  return h(
    "article",
    { id, className: "card alert" },
    h("header", {}, drawBadge(finding), drawFacts(finding)),
    ...drawBody(finding),
    h(
      "footer",
      {},
      drawCopyButton(id, prompt, m.copyIntervention, "primary"),
      h("details", { id: `prompt-${id}` }, h("summary", { id: `show-${id}` }, m.showPrompt), h("pre", {}, prompt)),
    ),
  );
}

const drawFindingRow = (finding: FindingView) =>
  h(
    "article",
    { id: getCardId(finding), className: "row" },
    h("div", {}, drawBadge(finding)),
    h("div", "body", ...drawBody(finding), drawFacts(finding)),
    drawCopyButton(getCardId(finding), finding.prompt),
  );
