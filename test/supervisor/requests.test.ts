import { expect, test } from "vitest";
import { isAskingForLesson, parseReviewRequest } from "../../src/supervisor/requests.ts";

test.each([
  ["@check", ""],
  [" @Review the SQL ", "the SQL"],
  ["＠check：事务", "事务"],
  ["@check.md", undefined],
  ["@checklist", undefined],
  ["@review/notes.txt", undefined],
  ["what does @check do?", undefined],
])("the review that %j asks for", (line, focus) => expect(parseReviewRequest(line)).toBe(focus));

test.each([
  ...[
    "记下来",
    "这个建议总结一下",
    "建议保留这个经验",
    "存到知识库",
    "以后可能用到",
    "Good. Remember this.",
    "save this as a lesson",
  ].map((line) => [line, true]),
  ...["不用记下来", "don't remember this.", "remember that the API is async", "save this file", "总结一下这个类"].map(
    (line) => [line, false],
  ),
])("%s asks for a lesson: %s", (line, wanted) => expect(isAskingForLesson(line)).toBe(wanted));
