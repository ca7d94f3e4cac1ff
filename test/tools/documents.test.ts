import { expect, test } from "vitest";
import { sandbox } from "../support/kcode.ts";
import { docx, paragraph, run, wordPart, xlsx } from "../support/office.ts";
import { toolsOn } from "./support.ts";

const readLines = async (name, bytes) =>
  (await (await toolsOn({ [name]: bytes })).call("read", { path: name })).text.split("\n");

const level = (depth, format, text, more = "") =>
  `<w:lvl w:ilvl="${depth}"><w:start w:val="1"/><w:numFmt w:val="${format}"/><w:lvlText w:val="${text}"/>${more}</w:lvl>`;
const definition = (id, ...levels) => `<w:abstractNum w:abstractNumId="${id}">${levels.join("")}</w:abstractNum>`;
const list = (id, definition, start = 0) => {
  const restart = start ? `<w:lvlOverride w:ilvl="0"><w:startOverride w:val="${start}"/></w:lvlOverride>` : "";
  return `<w:num w:numId="${id}"><w:abstractNumId w:val="${definition}"/>${restart}</w:num>`;
};
const item = (text, id, depth = 0) =>
  paragraph(text, `<w:numPr><w:ilvl w:val="${depth}"/><w:numId w:val="${id}"/></w:numPr>`);
const numbering = (...parts) => ({ "word/numbering.xml": wordPart("numbering", parts.join("")) });

test("Word's items keep their numbers across breaks, levels, restarts and styles", async () => {
  const parts = {
    ...numbering(
      definition(0, level(0, "decimal", "%1."), level(1, "lowerLetter", "%1.%2)"), level(2, "bullet", "x")),
      definition(
        1,
        level(0, "chineseCounting", "第%1章"),
        level(1, "decimal", "%1.%2", '<w:isLgl/><w:pStyle w:val="H2"/>'),
      ),
      ...[list(1, 0), list(2, 0), list(3, 0, 7), list(4, 1)],
    ),
    "word/styles.xml": wordPart(
      "styles",
      '<w:style w:styleId="H1"><w:pPr><w:numPr><w:numId w:val="4"/></w:numPr><w:outlineLvl w:val="0"/></w:pPr></w:style>' +
        '<w:style w:styleId="H2"><w:basedOn w:val="H1"/><w:pPr><w:outlineLvl w:val="1"/></w:pPr></w:style>',
    ),
  };
  const body = [
    ...[paragraph("总则", '<w:pStyle w:val="H1"/>'), paragraph("范围", '<w:pStyle w:val="H2"/>')],
    ...[item("数量", 1), item("整数", 1, 1), item("正数", 1, 1), item("点", 1, 2), paragraph("说明")],
    ...[
      item(run("单价", "<w:strike/>"), 1),
      item("税率", 2),
      item("小数", 2, 1),
      item("七", 3),
      item("八", 3),
      item("无", 0),
    ],
  ];
  expect(await readLines("a.docx", docx(body.join(""), parts))).toEqual([
    ...["# 第一章 总则", "## 1.1 范围", "1. 数量", "  1.a) 整数", "  1.b) 正数", "    - 点", "说明"],
    ...["[struck out: 2. 单价]", "3. 税率", "  3.a) 小数", "7. 七", "8. 八", "无"],
  ]);
});

test.each([
  ["chineseCountingThousand", [10, 21, 105], "十 二十一 一百零五"],
  ["upperRoman", [4, 49], "IV XLIX"],
  ["upperLetter", [26, 28], "Z BB"],
  ["decimalEnclosedCircle", [3, 21], "③ 21"],
])("%s is spelt out", async (format, counts, spelt) => {
  const parts = numbering(definition(0, level(0, format, "%1")), ...counts.map((count) => list(count, 0, count)));
  const lines = await readLines("a.docx", docx(counts.map((count) => item("x", count)).join(""), parts));
  expect(lines.join(" ").replaceAll(" x", "")).toBe(spelt);
});

test("what is struck out, deleted or hidden in Word is marked, and notes and text boxes are kept", async () => {
  const row = (properties, ...cells) =>
    `<w:tr><w:trPr>${properties}</w:trPr>${cells.map((cell) => `<w:tc>${paragraph(cell)}</w:tc>`).join("")}</w:tr>`;
  const struck = (text) => run(text, "<w:strike/>");
  const box = `<w:txbxContent>${paragraph("框")}</w:txbxContent>`;
  const body = [
    paragraph(
      run("上限") + struck("1") + struck("00") + run("200", '<w:strike w:val="0"/>') + run("旧", "<w:vanish/>"),
    ),
    paragraph(`<w:del><w:r><w:delText>允许</w:delText></w:r></w:del><w:ins>${run("禁止")}</w:ins>`),
    paragraph(`${run("废止", '<w:rStyle w:val="Gone"/>')}<w:r><w:footnoteReference w:id="2"/></w:r>`),
    paragraph(`<w:r><mc:Choice>${box}</mc:Choice><mc:Fallback>${box}</mc:Fallback></w:r>`),
    paragraph("<m:f><m:num><m:r><m:t>a+1</m:t></m:r></m:num><m:den><m:r><m:t>b</m:t></m:r></m:den></m:f>"),
    `<w:tbl>${row("", "FQty", struck("必填"))}${row("", struck("FTax"), struck("必填"))}${row("<w:del/>", "a", "b")}</w:tbl>`,
  ];
  const parts = {
    "word/styles.xml": wordPart("styles", '<w:style w:styleId="Gone"><w:rPr><w:dstrike/></w:rPr></w:style>'),
    "word/footnotes.xml": wordPart("footnotes", `<w:footnote w:id="2">${paragraph("见附件")}</w:footnote>`),
    "word/media/image1.png": "x",
  };
  expect(await readLines("a.docx", docx(body.join(""), parts))).toEqual([
    "[1 picture(s) in the document were left out.]",
    "上限[struck out: 100]200[hidden: 旧]",
    "[deleted: 允许]禁止",
    "[struck out: 废止][footnote 2]",
    "框",
    "(a+1)/(b)",
    "FQty | [struck out: 必填]",
    "[struck out row] FTax | 必填",
    "[deleted row] a | b",
    "[footnote 2] 见附件",
  ]);
});

test("Excel's hidden and struck-out parts are marked, and errors, dates and codes are shown", async () => {
  const text = (words, more = "") => `<c t="inlineStr" ${more}><is><t>${words}</t></is></c>`;
  const number = (value, style) => `<c s="${style}"><v>${value}</v></c>`;
  const rows = [
    `<row>${text("数量\n必填")}<c r="C1" t="s"><v>0</v></c>${text("内部", 'r="H1"')}</row>`,
    `<row hidden="1">${text("旧规则")}</row>`,
    `<row>${text("税率", 's="1"')}${number(5, 1)}</row><row><c s="1"/></row>`,
    '<row><c t="e"><f>1/0</f><v>#DIV/0!</v></c><c><f>SUM(A1:A2)</f></c><c t="b"><v>1</v></c></row>',
    `<row>${number(45292, 2)}${number(45292.5, 2)}${number(0.13, 3)}${number(7, 4)}${number("0.30000000000000004", 0)}${number(0.75, 5)}</row>`,
  ];
  const formats = [0, 0, 31, 9, 164, 165].map((id, index) => `<xf numFmtId="${id}" fontId="${index === 1 ? 1 : 0}"/>`);
  const book = xlsx(
    [
      ['name="规则"', `<cols><col min="8" max="8" hidden="1"/></cols><sheetData>${rows.join("")}</sheetData>`],
      ['name="草稿" state="hidden"', `<sheetData><row>${text("x")}</row></sheetData>`],
    ],
    {
      "xl/sharedStrings.xml": "<sst><si><r><rPr><strike/></rPr><t>100</t></r><r><t>200</t></r></si></sst>",
      "xl/styles.xml": `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="000"/><numFmt numFmtId="165" formatCode="h:mm"/></numFmts>
        <fonts><font/><font><strike/></font></fonts><cellXfs>${formats.join("")}</cellXfs></styleSheet>`,
    },
  );
  expect(await readLines("a.XLSX", book)).toEqual([
    "## 规则",
    "数量<br>必填 |  | [struck out: 100]200 |  |  |  |  | [hidden: 内部]",
    "[hidden row] 旧规则",
    "[struck out row] 税率 | 5",
    "[error #DIV/0!] | =SUM(A1:A2) | TRUE",
    "2024-01-01 | 2024-01-01 12:00:00 | 13% | 007 | 0.3 | 18:00:00",
    ...["", "## 草稿 [hidden sheet]", "x"],
  ]);
});

test("a document comes in pages, masked, and cannot be overwritten", async () => {
  const { call } = await toolsOn({
    "a.docx": docx(["one", "Server=db;Password=hunter2x;", "three"].map((text) => paragraph(text)).join("")),
    "old.doc": Buffer.from("d0cf11e0a1b11ae100000000", "hex"),
    "export.xls": "<table></table>",
    "broken.xlsx": docx(paragraph("x")),
  });
  const text = async (name, args) => (await call(name, args)).text;
  expect(await text("read", { path: "a.docx", offset: 2, limit: 1 })).toMatch(/Password=\[kcode:masked.*\n.*offset=3/);
  expect(await text("write", { path: "a.docx", content: "x" })).toContain("can only be read");
  expect(await text("read", { path: "old.doc" })).toContain("Save it as .docx");
  expect(await text("read", { path: "export.xls" })).toBe("<table></table>");
  expect(await text("read", { path: "broken.xlsx" })).toContain("damaged or encrypted");
});

test("@ attaches a document", async () => {
  const box = await sandbox({ "需求.docx": docx(paragraph("超额时禁止保存")) });
  await box.run("按 @需求.docx 修改");
  expect(box.model.shown()).toContain("超额时禁止保存");
});

test("Excel's cell comments follow the rows", async () => {
  const book = xlsx([['name="规则"', '<sheetData><row><c t="inlineStr"><is><t>数量</t></is></c></row></sheetData>']], {
    "xl/worksheets/_rels/0.xml.rels":
      '<Relationships><Relationship Id="a" Type="http://example.com/comments" Target="../comments1.xml"/></Relationships>',
    "xl/comments1.xml":
      '<comments><commentList><comment ref="A1"><text><r><t>必须\n大于零</t></r></text></comment></commentList></comments>',
  });
  expect(await readLines("a.xlsx", book)).toEqual(["## 规则", "数量", "[comment A1] 必须<br>大于零"]);
});
