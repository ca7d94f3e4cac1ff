// The panel's page. It runs in the browser.
import type { Phrase } from "../../core/language.ts";
import type { Overview } from "../views/index.ts";
import { callApi } from "./api.ts";
import { h, t } from "./dom.ts";
import { findOpenDraft } from "./drafts.ts";
import { openEditor } from "./editor.ts";
import { loadConversationPage, loadHistoryPage } from "./findings.ts";
import { applyChoices, drawHeader, type Tab } from "./header.ts";
import { loadLessonsPage } from "./lessons.ts";
import { m } from "./messages.ts";
import type { Page, PageQuery } from "./page.ts";
import { updateChildren } from "./patch.ts";
import { listFilterOptions } from "./projects.ts";
import { loadRunPage, loadRunsPage } from "./runs.ts";

const POLL_MS = 1000;
const TYPING_MS = 150;
const PAGE_SIZE = 50;

/** The store that each tab shows. */
const STORES = { current: "findings", runs: "runs", lessons: "lessons", history: "findings" } as const;

function start() {
  const bar = h("div", "bar");
  const problem = h("div", { className: "problem-line", role: "alert" });
  const search = h("input", { id: "search", type: "search", hidden: true });
  const filter = h("select", { id: "project", hidden: true });
  const content = h("div");
  document.body.append(h("header", "top", bar), h("main", {}, problem, h("div", "tools", search, filter), content));

  let overview: Overview | undefined;
  let limit = PAGE_SIZE;
  let visit = 0;
  /** Refreshes are numbered, so that a slow one cannot draw over a newer one. */
  let latestRefresh = 0;
  let runningRefreshes = 0;
  /** The page on show, and the state of its store that it was drawn from. */
  let shown: { page?: Page; state?: string } = {};
  /** Why the user's last change failed. It stays until they do something else. */
  let refusal: string | undefined;
  let typingTimer: ReturnType<typeof setTimeout> | undefined;

  function drawFrame(online: boolean, ...problems: (Phrase | undefined)[]) {
    const { tab } = readRoute();
    updateChildren(bar, ...drawHeader(tab, overview, online, redraw));
    search.hidden = tab !== "lessons";
    search.placeholder = search.ariaLabel = t(m.search);
    filter.ariaLabel = t(m.project);
    const texts = new Set(problems.flatMap((each) => (each ? t(each) : [])));
    updateChildren(problem, ...[...texts].map((text) => h("p", {}, text)));
  }

  function drawContent(page: Page | undefined) {
    updateChildren(content, page?.content);
    filter.hidden = !page?.projects;
    if (page?.projects) updateChildren(filter, ...listFilterOptions(page.projects, filter.value));
  }

  /** Asks for a page again only where its store has changed. */
  async function refresh() {
    const thisRefresh = ++latestRefresh;
    runningRefreshes++;
    let online = false;
    try {
      overview = await callApi<Overview>("overview");
      online = true;
      applyChoices(overview);

      const status = overview[STORES[readRoute().tab]];
      const state = JSON.stringify(status);
      if (state !== shown.state) {
        const query = { words: search.value, project: filter.value, limit, visit, more, act };
        const page = status.problem ? undefined : await loadPage(overview, query);
        if (thisRefresh !== latestRefresh) return;
        shown = { page, state };
        drawContent(page);
      }
      drawFrame(
        true,
        refusal,
        shown.page?.problem,
        overview.findings.problem,
        overview.lessons.problem,
        overview.runs.problem,
      );
    } catch (error) {
      if (thisRefresh !== latestRefresh) return;
      shown = {};
      drawFrame(online, (error as Error).message);
      if (online) drawContent(undefined);
    } finally {
      runningRefreshes--;
    }
  }

  function redraw() {
    shown = {};
    void refresh();
  }

  function more() {
    limit += PAGE_SIZE;
    redraw();
  }

  function showAnotherList() {
    limit = PAGE_SIZE;
    refusal = undefined;
    visit++;
    redraw();
  }

  async function act(change: () => Promise<unknown>) {
    refusal = await change().then(
      () => undefined,
      (error: Error) => error.message,
    );
    redraw();
  }

  search.oninput = () => {
    clearTimeout(typingTimer);
    typingTimer = setTimeout(showAnotherList, TYPING_MS);
  };
  filter.onchange = showAnotherList;
  addEventListener("hashchange", () => {
    filter.value = "";
    scrollTo(0, 0);
    showAnotherList();
  });
  addEventListener("keydown", (event) => {
    if (event.key !== "/" || (event.target as Element).closest("input, dialog")) return;
    event.preventDefault();
    location.hash = "lessons";
    search.hidden = false;
    search.focus();
  });
  addEventListener("click", ignoreDoubleClick, { capture: true });

  async function poll() {
    if (!document.hidden && runningRefreshes === 0) await refresh();
    setTimeout(poll, POLL_MS);
  }

  applyChoices();
  void poll().then(() => {
    const draft = findOpenDraft();
    if (draft) void act(() => openEditor(draft));
  });
}

/** By the second click the button may mean something else, such as taking back what the first click did. */
function ignoreDoubleClick(event: MouseEvent) {
  if (event.detail < 2 || !(event.target as Element).closest("main button, dialog button")) return;
  event.preventDefault();
  event.stopPropagation();
}

function loadPage({ findings }: Overview, query: PageQuery): Promise<Page> {
  const { tab, conversation, run } = readRoute();
  if (tab === "current") return loadConversationPage(query, findings.current?.conversation);
  if (tab === "lessons") return loadLessonsPage(query);
  if (tab === "runs") return run ? loadRunPage(run) : loadRunsPage(query);
  return conversation ? loadConversationPage(query, conversation) : loadHistoryPage(query);
}

function readRoute(): { tab: Tab; conversation: string | null; run: string | null } {
  const [name = "", rest] = location.hash.slice(1).split("/");
  const tab = Object.hasOwn(m.tabs, name) ? (name as Tab) : "current";
  const parameters = new URLSearchParams(rest);
  return { tab, conversation: parameters.get("conversation"), run: parameters.get("run") };
}

start();
