import { type BilingualText, say } from "../../core/language.ts";
import type { Phase } from "../../core/profile.ts";

export type DocumentPhase = Exclude<Phase, "done">;

const buildTemplate = (title: string, ...sections: [heading: string, hint: string][]) =>
  `# ${title}\n${sections.map(([heading, hint]) => `\n## ${heading}\n<!-- ${hint} -->\n`).join("")}`;

export const TEMPLATES: Record<DocumentPhase, BilingualText> = {
  discuss: say(
    buildTemplate("讨论", ["现状", "代码现在做什么，写明文件和行号"], ["目标", "要改变什么，不改变什么"]),
    buildTemplate(
      "Discussion",
      ["Today", "What the code does now, with files and lines"],
      ["Aim", "What is to change, and what is not"],
    ),
  ),
  spec: say(
    buildTemplate("规格", ["行为", "规则、输入和输出"], ["验收", "一个通过、一个失败和一个边界的例子"]),
    buildTemplate(
      "Specification",
      ["Behaviour", "Rules, inputs and outputs"],
      ["Acceptance", "One passing, one failing and one boundary case"],
    ),
  ),
  plan: say(
    buildTemplate(
      "计划",
      ["做法", "改什么，为什么"],
      ["批准文件", "每个列表项写一个文件，后面可以跟说明"],
      ["验证命令", "一条命令，退出码 0 表示通过"],
    ),
    buildTemplate(
      "Plan",
      ["Approach", "What changes, and why"],
      ["Files", "One file to a bullet; a note may follow"],
      ["Verify", "One command; exit status 0 is a pass"],
    ),
  ),
  execute: say(
    buildTemplate("实施", ["记录", "与计划不同之处，以及原因"]),
    buildTemplate("Execution", ["Notes", "Where the work departs from the plan, and why"]),
  ),
  verify: say(
    buildTemplate("验证", ["未覆盖", "验证命令没有检查到的部分"]),
    buildTemplate("Verification", ["Not covered", "What the command leaves unchecked"]),
  ),
  ship: say(
    buildTemplate("交付", ["发布步骤", "部署、配置和数据变更"], ["回滚", "除了恢复文件，还要撤销什么"]),
    buildTemplate(
      "Shipping",
      ["Release steps", "Deployment, settings and changes to data"],
      ["Rollback", "What must be undone besides the files"],
    ),
  ),
};

/** The document, or nothing where it has no more than its template, in either language. */
export function extractWrittenText(phase: DocumentPhase, document: string): string {
  const { zh, en } = TEMPLATES[phase];
  const given = new Set(`${zh}${en}`.split("\n"));
  const rows = withoutComments(document)
    .split("\n")
    .map((row) => row.trim());
  // Headings without the template's hints were typed: "## Files" alone is a plan that changes nothing.
  const typed = phase === "plan" && !document.includes("<!--");
  return typed || rows.some((row) => !given.has(row)) ? withoutComments(document).trim() : "";
}

export const withoutComments = (text: string): string => text.replace(/<!--(?:(?!<!--).)*?-->\n?/gs, "");
