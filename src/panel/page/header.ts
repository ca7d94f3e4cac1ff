import type { Overview } from "../views/index.ts";
import { drawButton, getPageLanguage, h, t } from "./dom.ts";
import { m } from "./messages.ts";

export type Tab = keyof typeof m.tabs;

export function drawHeader(shown: Tab, overview: Overview | undefined, online: boolean, changed: () => void): Node[] {
  const { findings, lessons, runs } = overview ?? {};
  const counts = {
    current: findings?.current?.findings,
    lessons: lessons?.count,
    runs: runs?.count,
    history: findings?.count,
  };
  const links = (Object.keys(m.tabs) as Tab[]).map((tab) =>
    h(
      "a",
      { id: `tab-${tab}`, href: `#${tab}`, ariaCurrent: tab === shown ? "page" : null },
      m.tabs[tab],
      Boolean(counts[tab]) && h("span", "count", String(counts[tab])),
    ),
  );

  function choose(name: "language" | "theme", value: string) {
    localStorage.setItem(name, value);
    applyChoices(overview);
    changed();
  }

  const theme = drawButton("theme", "", () => choose("theme", isDark() ? "light" : "dark"), "quiet");
  theme.title = t(m.theme);
  theme.ariaLabel = t(m.theme);
  return [
    h("div", "brand", h("img", { src: "icon.svg", alt: "" }), h("strong", {}, "kcode"), h("span", {}, m.title)),
    h("nav", {}, ...links),
    h(
      "div",
      "controls",
      h("span", online ? "status live" : "status", online ? m.live : m.offline),
      drawButton(
        "language",
        m.otherLanguage,
        () => choose("language", getPageLanguage() === "zh" ? "en" : "zh"),
        "quiet",
      ),
      theme,
    ),
  ];
}

function isDark(): boolean {
  const chosen = localStorage.getItem("theme");
  return chosen ? chosen === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
}

/** What the user chose here wins over kcode's language and the system's theme. */
export function applyChoices(overview?: Overview): void {
  const root = document.documentElement;
  root.lang = localStorage.getItem("language") ?? overview?.language ?? root.lang;
  root.dataset.theme = localStorage.getItem("theme") ?? "";
  document.title = `kcode · ${t(m.title)}`;
}
