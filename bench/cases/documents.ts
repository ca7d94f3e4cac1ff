// Reading Word, Excel and web pages, and edits that miss, at a usual size and at ten times that.
import { once } from "node:events";
import { createServer } from "node:http";
import { use } from "../../test/support/model.ts";
import { docx, paragraph, xlsx } from "../../test/support/office.ts";
import { tenTimes, throughEach } from "../interfaces.ts";
import { workplace } from "../measure.ts";

const repeat = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join("");

export default async function () {
  const [usual, large] = [await timeCalls(1), await timeCalls(10)];
  return Object.keys(usual).flatMap((what) => tenTimes(what, usual[what], large[what]));
}

async function timeCalls(scale) {
  const rule = (index) => `规则${index}：采购订单的数量必须大于零`;
  const cell = (index) => `<c t="inlineStr"><is><t>${rule(index)}</t></is></c><c><v>${index}</v></c>`;
  const rows = repeat(scale * 2000, (index) => `<row>${cell(index)}</row>`);
  const place = workplace({
    "a.docx": docx(repeat(scale * 1000, (index) => paragraph(rule(index)))),
    "a.xlsx": xlsx([['name="规则"', `<sheetData>${rows}</sheetData>`]]),
    "Order.java": repeat(scale * 3000, (index) => `\tlong field${index} = read("单据${index}");\n`),
  });

  const page = repeat(scale * 1000, (index) => `<p>${rule(index)}</p>`);
  const server = createServer((_, response) => response.setHeader("content-type", "text/html").end(page));
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}/`;

  // Each edit leaves the file as it is, so that every interface gets the same work.
  const edit = (oldText, shows, more = {}) => ({
    before: [use("read", { path: "Order.java" })],
    name: "edit",
    args: { path: "Order.java", edits: [{ oldText, newText: oldText, ...more }] },
    shows,
  });
  const calls = {
    "`read` of a Word file with 1,000 paragraphs": { name: "read", args: { path: "a.docx" }, shows: "规则9：" },
    "`read` of an Excel file with 2,000 rows": { name: "read", args: { path: "a.xlsx" }, shows: "规则9：" },
    "`web_fetch` of 1,000 paragraphs": { name: "web_fetch", args: { url }, prompt: url, shows: "规则9：" },
    "A near miss in 3,000 lines": edit('    long field2999 = read("单据 2999");', "differed from line 3000"),
    "An edit that fits none of 3,000 lines": edit('int field2999 = load("单据2999");', "The nearest text"),
    "`replaceAll` in 3,000 lines": edit('9");', "occurrence", { replaceAll: true }),
  };
  const times = {};
  for (const [what, call] of Object.entries(calls)) times[what] = await throughEach(place, call, { rounds: 1 });
  server.close();
  return times;
}
