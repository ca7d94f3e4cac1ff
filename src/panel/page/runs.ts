// The Runs tab: the list of deliveries, and one delivery.
import type { DiffRow } from "../views/diff.ts";
import type { FileView, RunSummary, RunsView, RunView } from "../views/runs.ts";
import { callApi } from "./api.ts";
import { drawButton, drawEmptyState, drawTime, h } from "./dom.ts";
import { m, VERDICTS } from "./messages.ts";
import { drawMoreButton, type Page, type PageQuery } from "./page.ts";
import { nameProject } from "./projects.ts";
import { drawMarkdown } from "./text.ts";

const SIGNS: Record<DiffRow["kind"], string> = { same: "", added: "+", removed: "−", note: "" };
/** A file with more rows starts folded, unless the check missed one of them. */
const MOST_UNFOLDED_ROWS = 400;

export async function loadRunsPage(query: PageQuery): Promise<Page> {
  const { project, runs } = await callApi<RunsView>(`runs?limit=${query.limit}`);
  const links = runs.map((run) =>
    h(
      "a",
      { id: `run-${run.id}`, className: "past", href: `#runs/${new URLSearchParams({ run: run.id })}` },
      h("div", "title", drawVerdict(run), h("strong", {}, run.title), run.problem && h("p", "meta", run.problem)),
      h("p", "meta", run.unnoticed > 0 && h("span", "badge risk", m.unnoticedCount(run.unnoticed)), ...listFacts(run)),
    ),
  );
  const heading = h("div", "heading", h("h1", {}, nameProject(project)), h("p", "meta path", project));
  const list = runs.length ? h("div", "card rows", ...links) : drawEmptyState(m.noRuns, m.howToDeliver);
  return { content: h("div", {}, heading, h("section", "stack", list, drawMoreButton(runs, query))) };
}

export async function loadRunPage(id: string): Promise<Page> {
  const run = await callApi<RunView>(`runs/${encodeURIComponent(id)}`);
  const { title, headline = m.beforeProofs, unprovedBecause, objection, files, report } = run;
  const drawJump = (section: string, label: typeof m.diff) =>
    drawButton(`to-${section}`, label, () => document.getElementById(section)?.scrollIntoView());
  const verdict = h(
    "div",
    "card",
    h("h3", {}, headline),
    unprovedBecause !== undefined && h("p", "caution", m.unprovedBecause(unprovedBecause)),
    objection !== undefined && h("p", "caution", m.objection(objection)),
    h("footer", {}, drawJump("diff", m.diff), drawJump("report", m.report)),
  );
  const drawSection = (name: string, label: typeof m.diff, ...children: Node[]) =>
    h("section", { id: name, className: "stack" }, h("h2", "label", label), ...children);
  const content = h(
    "div",
    { id: `delivery-${id}` },
    h("div", "heading", h("h1", {}, title), h("p", "meta", drawVerdict(run), ...listFacts(run))),
    h("section", "stack", verdict),
    drawSection("diff", m.diff, ...(files.length ? files.map(drawFile) : [drawEmptyState(m.noChanges)])),
    drawSection(
      "report",
      m.report,
      report.length ? h("div", "card report", ...drawMarkdown(report)) : drawEmptyState(m.noReport),
    ),
  );
  return { content };
}

function drawVerdict({ verdict, problem }: RunSummary) {
  if (problem) return h("span", "badge failed", m.unreadable);
  return h("span", `badge ${verdict ?? ""}`, verdict ? VERDICTS[verdict] : m.noVerdict);
}

const listFacts = ({ id, finishedAt }: RunSummary) => [
  h("span", "path", id),
  finishedAt > 0 && drawTime(new Date(finishedAt).toISOString()),
];

function drawFile({ path, added, removed, rows }: FileView) {
  const unnoticed = rows.filter(({ fault }) => fault !== undefined).length;
  const table = h("table");
  for (const row of rows) table.append(...drawRow(row));
  return h(
    "details",
    { id: `file-${path}`, className: "card rows diff", open: unnoticed > 0 || rows.length <= MOST_UNFOLDED_ROWS },
    h(
      "summary",
      {},
      h("strong", "path", path),
      added !== undefined && h("span", "path", `+${added} −${removed}`),
      unnoticed > 0 && h("span", "badge risk", m.unnoticedCount(unnoticed)),
    ),
    table,
  );
}

function drawRow({ kind, text, oldLine, newLine, fault, untried }: DiffRow): Node[] {
  const isUnnoticed = fault !== undefined;
  const row = h(
    "tr",
    isUnnoticed ? `${kind} unnoticed` : kind,
    h("th", {}, String(oldLine ?? "")),
    h("th", {}, String(newLine ?? "")),
    h("th", "sign", SIGNS[kind]),
    h("td", {}, text, untried && h("span", "badge", m.untried)),
  );
  if (!isUnnoticed) return [row];
  return [
    row,
    h("tr", "fault", h("th", { colSpan: 3 }), h("td", {}, h("strong", {}, m.unnoticed), h("code", {}, fault))),
  ];
}
