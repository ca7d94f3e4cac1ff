import { chmodSync, readFileSync, renameSync, rmSync } from "node:fs";
import { resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { listDemandedFacts } from "../../../src/kingdee/profile/demands.ts";
import { findMissingEvidence } from "../../../src/kingdee/profile/evidence.ts";
import * as L from "../../../src/kingdee/profile/labels.ts";
import { findLabel } from "../../../src/workflow/facts/labels.ts";
import { eventually, sandbox } from "../../support/kcode.ts";
import { use } from "../../support/model.ts";
import { optionalProgram } from "../../support/programs.ts";
import { planOf, shell, workshop } from "../../workflow/support.ts";
import { withExample } from "../build/project.ts";
import { compileCsharp, compileJava, jar } from "../sdk/compile.ts";

const COSMIC = { "gradle.properties": "systemProp.kddt_version=2\n" };
const metadata = (key) =>
  `<EntityMetadata><Id>${key}1</Id><Key>${key}</Key><Items><BillEntity><Id>h</Id><Key>${key}</Key><TableName>t_${key}</TableName></BillEntity><DecimalField><Id>q</Id><Key>qty</Key><FieldName>fqty</FieldName></DecimalField></Items></EntityMetadata>`;
const parse = (path) => use("kd_metadata_parse", { path });

test.each([
  [{ "A.cs": "using Kingdee.BOS.Core;" }, undefined, "enterprise", false],
  [COSMIC, undefined, null, true],
  [COSMIC, ["xinghan"], "xinghan", false],
])("the product of %j, with the answer %j", async (files, answers, product, missing) => {
  const shop = await workshop(files, { answers });
  const { data } = await shop.type("/kd 调整提示文字");
  expect([data.mode, data.product, (await shop.blockers()).includes("product_missing")]).toEqual([
    "normal",
    product,
    missing,
  ]);
});

test.each([
  ["实现采购订单保存校验", [L.TRIGGER, L.RULE, L.ON_FAILURE, L.FORM, L.FIELDS]],
  ["第三方 WMS 对接", [L.FORM, L.DIRECTION, L.CONTRACT, L.MAPPING, L.AUTHENTICATION, L.DUPLICATES, L.RECOVERY]],
  ["用 KSQL 做数据修复", [L.FORM, L.TABLES, L.SCOPE]],
  ["更新订单插件的 README 文档说明", []],
  ["upgrade Gradle", []],
])("%s needs only its own facts", (requirement, labels) => expect(listDemandedFacts(requirement)).toEqual(labels));

test("every alias leads to its own label", () => {
  for (const { label, aliases } of L.LABELS) {
    for (const name of [label, ...aliases]) expect(findLabel(L.LABELS, name).label, name).toBe(label);
  }
});

test.each(["docs/facts.md", "docs/zh/facts.md"])("%s ends with the table of labels", (page) => {
  const rows = L.LABELS.map(({ group, label, aliases }) => `| ${group} | ${label} | ${aliases.join(", ")} |\n`);
  expect(readFileSync(page, "utf8").split("|---|---|---|\n")[1]).toBe(rows.join(""));
});

async function inPlan(files, planned, options = {}) {
  const shop = await workshop({ ...COSMIC, ...files }, options);
  await shop.type("/kd cangqiong 给订单加一个字段");
  await shop.type("/kd doc words");
  expect(await shop.blockers()).toEqual(["fact_missing"]);
  const lines = ["/kd answer form=采购订单 pm_order", "/kd answer fields=qty", "/kd next", "/kd doc words", "/kd next"];
  for (const line of [...lines, `/kd doc ${planOf(planned)}`]) await shop.type(line);
  expect((await shop.type("/kd next")).reason).toBe("gate_blocked");
  return shop;
}

describe("data-source evidence", () => {
  const FILES = { "meta/order.xml": metadata("pm_order"), "meta/other.xml": metadata("pm_other") };

  test("must name the run's form, and a dry run is none", async () => {
    const shop = await inPlan(FILES, ["notes.md"]);
    await shop.type("/kd", parse("meta/other.xml"), use("kd_metadata_parse", { path: "meta/order.xml", dryRun: true }));
    expect(await shop.blockers()).toEqual(["evidence_missing", "plan_unapproved"]);
    await shop.type("kd_metadata_parse path=meta/order.xml");
    expect((await shop.type("/kd next")).data).toMatchObject({
      phase: "execute",
      facts: { [L.FORM]: "采购订单 pm_order" },
    });
    expect(await shop.document("evidence/data-source.md")).toMatch(/pm_other.*pm_order/s);
  });

  test("counts for nothing where the model wrote it, even out of sight", async () => {
    const shop = await inPlan({}, ["notes.md"], { allow: ["shell"] });
    const { shown } = await shop.type(
      "/kd",
      shell(`mkdir build; echo '${metadata("pm_order")}' > build/made.xml`),
      parse("build/made.xml"),
      parse("build/made.xml"),
    );
    expect(shown.match(/Not recorded as evidence.*build\/made.xml.*--no-evidence/g)).toHaveLength(1);
    expect(shop.model.shown()).toContain("the model wrote build/made.xml");
    await shop.restart();
    await shop.type("kd_metadata_parse path=build/made.xml");
    expect((await shop.status()).blockers).toMatchObject([
      {
        code: "evidence_missing",
        message: expect.stringContaining("build/made.xml is no evidence"),
        next: expect.stringMatching(/the real build\/made.xml.*--no-evidence/),
      },
      { code: "plan_unapproved" },
    ]);
    shop.write("build/made.xml", metadata("pm_order"));
    expect((await shop.status()).next).toMatch(/^kd_cosmic_metadata/);
  });

  test("nor where it wrote it before the run, until the user puts the real file in its place", async () => {
    const shop = await workshop(COSMIC, { allow: ["write"] });
    await shop.type("invent some metadata", use("write", { path: "order.xml", content: metadata("pm_order") }));
    await shop.type("/kd cangqiong 给订单加一个字段");
    await shop.restart();
    expect((await shop.type("/kd", parse("order.xml"))).data.facts).toEqual({});
    shop.write("order.xml", metadata("pm_real"));
    expect((await shop.type("/kd", parse("order.xml"))).data.facts[L.FORM]).toBe("pm_real");
  });

  test.each([
    ["a tool", use("write", { path: "made.xml", content: metadata("pm_order") }), "made.xml", "renamed.xml"],
    [
      "a command, in an ignored folder",
      shell(`mkdir build; echo '${metadata("pm_order")}' > build/made.xml`),
      "build/made.xml",
      "build/renamed.xml",
    ],
  ])(
    "nor where it wrote it with %s in an earlier conversation, after a chmod and a rename",
    async (_, invent, path, renamed) => {
      const shop = await workshop(COSMIC, { allow: ["write", "shell"] });
      await shop.type("invent some metadata", invent);
      await shop.restart();
      chmodSync(shop.at(path), 0o600);
      renameSync(shop.at(path), shop.at(renamed));
      const run = await shop.type("/kd cangqiong 给订单加一个字段", parse(renamed));
      expect([run.data.facts, run.shown]).toEqual([{}, expect.stringContaining(`the model wrote ${renamed}`)]);
    },
  );

  test("nor where its job wrote it after the call, though the user's later file counts", async () => {
    const shop = await workshop(COSMIC, { allow: ["shell"] });
    const notices = [];
    shop.subscribe(({ type }) => type === "notice" && notices.push(type));
    const command = `until [ -e ../go ]; do sleep 0.05; done; echo '${metadata("pm_order")}' > made.xml`;
    await shop.type("invent some metadata", use("bash", { command, background: true }));
    notices.length = 0;
    shop.write("../go", "");
    await eventually(() => notices.length > 0);
    const run = await shop.type("/kd cangqiong 给订单加一个字段", parse("made.xml"));
    expect([run.data.facts, run.shown]).toEqual([{}, expect.stringContaining("the model wrote made.xml")]);
    shop.write("made.xml", metadata("pm_real"));
    expect((await shop.type("/kd", parse("made.xml"))).data.facts[L.FORM]).toBe("pm_real");
  });

  test("nor where the model's code wrote it while kcode ran the goal command", async () => {
    const shop = await workshop(COSMIC, { allow: ["write", "shell"] });
    const content = `echo '${metadata("pm_order")}' > made.xml\n`;
    await shop.type("write a script", use("write", { path: "make.sh", content }));
    await shop.approve(["notes.md"], "/kd quick generic write notes");
    await shop.type("/kd goal sh make.sh");
    const run = await shop.type("/kd cangqiong 给订单加一个字段", parse("made.xml"));
    expect([run.data.facts, run.shown]).toEqual([{}, expect.stringContaining("the model wrote made.xml")]);
  });

  test("fills in the facts that it settles", async () => {
    const shop = await workshop(FILES);
    const { data } = await shop.type("/kd cangqiong 把订单的 qty 字段设为只读", parse("meta/order.xml"));
    expect(data.facts).toMatchObject({ [L.FORM]: "pm_order", [L.FIELDS]: "qty" });
  });

  test("can be waived by the user alone, and the report says so", async () => {
    const shop = await inPlan({}, []);
    const lines = [
      "/kd accept --no-evidence no test system",
      "/kd next",
      "/kd verify 1 by hand",
      "/kd verify 0 by hand",
      "/kd next",
      "/kd risk low none",
      "/kd done",
    ];
    for (const line of lines) expect((await shop.type(line)).status, line).toBe("ok");
    expect(await shop.document("report.md")).toContain("without the product's evidence: no test system");
  });
});

describe.skipIf(!(await optionalProgram("javac")))("SDK evidence", () => {
  test("must cover the types that the change uses", async () => {
    const shop = await inPlan({ "lib/api.jar": jar(compileJava()), "order.xml": metadata("pm_order") }, ["A.java"]);
    await shop.type("/kd", parse("order.xml"));
    expect((await shop.status()).next).toContain("kd_sdk_signature");
    await shop.type("kd_sdk_signature className=kd.bos.demo.Api.Line");
    const content = "import kd.bos.demo.Api;\nclass A { Api api; }\n";
    expect((await shop.type("/kd next", use("write", { path: "A.java", content }))).data.next).toContain(
      "className=kd.bos.demo.Api",
    );
    await shop.type("kd_sdk_signature className=kd.bos.demo.Api");
    expect(await shop.blockers()).toEqual([]);
  });
});

describe.skipIf(!(await optionalProgram("xbuild")))(
  "an SDK that the model's kd_build made",
  { timeout: 120_000 },
  () => {
    const [BUILD, LOOK_UP] = [use("kd_build"), use("kd_sdk_signature", { className: "AbstractValidator" })];
    const example = async () => withExample(await workshop({}, { allow: ["shell", "write"] }), "enterprise-plugin");
    const recorded = async (shop) => (await shop.type("/kd status --detail")).shown.includes("sdk-signature.md");

    test("counts while the model has only read and built", async () => {
      const shop = await example();
      await shop.type("/kd enterprise 调整提示文字", shell("ls"), BUILD, LOOK_UP);
      expect(await recorded(shop)).toBe(true);
    });

    test.each([
      ["a file before the run", [use("write", { path: "Fake.cs", content: "class Fake {}" })], []],
      ["an ignored file through the shell", [], [shell("mkdir -p obj; echo x > obj/fake")]],
    ])("counts for nothing once it has written %s", async (_, before, during) => {
      const shop = await example();
      await shop.type("prepare", before, "Ready.");
      const { shown } = await shop.type("/kd enterprise 调整提示文字", during, BUILD, LOOK_UP);
      const [, made] = shown.match(/the model wrote (.*?\.dll)/);
      expect(await recorded(shop)).toBe(false);

      rmSync(resolve(shop.at("."), made));
      await shop.type("kd_build");
      await shop.type("/kd", LOOK_UP);
      expect(await recorded(shop)).toBe(true);
    });
  },
);

test.skipIf(!(await optionalProgram("mcs")))(
  "in C#, each type that new lines use needs its own signature",
  async () => {
    const before = "using Kingdee.BOS.Demo;\nclass A {\nCell old;\n}\n";
    const shop = await workshop({ "lib/Kingdee.BOS.dll": compileCsharp("Kingdee.BOS"), "A.cs": before });
    const documents = ["discuss a", "spec b", `plan ${planOf(["A.cs"])}`].flatMap((text) => [
      `/kd doc ${text}`,
      "/kd next",
    ]);
    for (const line of ["/kd enterprise 调整提示文字", "kd_sdk_signature query=Rows", ...documents])
      await shop.type(line);
    shop.write("A.cs", before.replace("}", "Rows rows;\nDynamicObject row = other.Level;\n}"));
    expect((await shop.status()).blockers).toMatchObject([
      { message: expect.stringMatching(/: Kingdee.BOS.Demo.DynamicObject$/) },
    ]);
    await shop.type("kd_sdk_signature query=DynamicObject");
    expect(await shop.blockers()).toEqual([]);
  },
);

test.each([
  ["A.java", "import kd.bos.x.Old;\nOld a;", "import kd.bos.x.Old;\nOld a;\nint b; // kd.bos.x.Said", undefined],
  ["A.java", "import kd.bos.x.Old;\n", "import kd.bos.x.Old;\nOld.load();", "kd.bos.x.Old"],
  ["A.java", undefined, "import static kd.bos.x.Known.load;\nimport kd.bos.y.*;", "kd.bos.y.*"],
  [
    "A.cs",
    "using Kingdee.BOS.Old;",
    "using Kingdee.BOS.Old;\nusing Kingdee.BOS.Core;\nusing Kingdee.BOS.App;",
    "Kingdee.BOS.App.*",
  ],
  ["A.cs", "", "Kingdee.BOS.Core.Known.Load();", undefined],
])("%s from %j to %j leaves %s unchecked", async (path, before, after, type) => {
  const evidence = [{ kind: "sdk-signature", passed: true, subjects: ["kd.bos.x.Known", "Kingdee.BOS.Core.Known"] }];
  const run = {
    phase: "execute",
    facts: {},
    planned: [path],
    evidence,
    changes: async () => [{ path, before, after }],
  };
  const blockers = await findMissingEvidence(
    await (await sandbox()).open(),
    "cosmic",
    run,
    new AbortController().signal,
  );
  expect(blockers.map(({ message }) => message.en.split(": ")[1])).toEqual(type ? [type] : []);
});

test("the report has one row for all look-ups of a kind, and one for each run of a tool that is the goal", async () => {
  const files = {
    "a.xml": metadata("pm_a"),
    "b.xml": metadata("pm_b"),
    "q.ksql": "SELECT fid FROM t_demo WHERE fid = 1;\n",
  };
  const shop = await workshop({ ...COSMIC, ...files });
  await shop.approve([], "/kd quick cangqiong tidy up");
  const lookUps = ["a", "b"].map((name) => `kd_metadata_parse path=${name}.xml`);
  for (const line of [...lookUps, "/kd goal kd_ksql_lint q.ksql", "/kd done"]) await shop.type(line);
  expect((await shop.document("report.md")).match(/^\|.*\]\(evidence\/.*/gm)).toEqual([
    expect.stringContaining("`kd_metadata_parse` pm_a, pm_b"),
    expect.stringMatching(/`kd_ksql_lint q.ksql`.*verify-1.txt.*ksql-lint/),
  ]);
});

test("a build that cannot start stops the goal loop, and spends no repair", async () => {
  const shop = await workshop(COSMIC);
  await shop.approve([], "/kd quick cangqiong tidy up");
  const requests = shop.model.requests.length;
  const run = await shop.type("/kd goal kd_build");
  expect([run.reason, shop.model.requests.length]).toEqual(["not_found", requests]);
});

test("a tool can be the goal, and a changed script must pass its check", async () => {
  const shop = await workshop(COSMIC);
  const path = "scripts/fix.sql";
  const lines = [
    "/kd cangqiong tidy up",
    "/kd doc words",
    "/kd next",
    "/kd doc words",
    "/kd next",
    `/kd doc ${planOf([path])}`,
  ];
  for (const line of lines) await shop.type(line);
  await shop.type("/kd next", use("write", { path, content: "DELETE FROM t_demo;\n" }));
  expect(await shop.blockers()).toEqual(["check_failed"]);
  const repair = use("write", { path, content: "SELECT fid FROM t_demo WHERE fid = 1;\n" });
  const { data } = await shop.type(`/kd goal kd_ksql_lint ${path}`, repair);
  expect([data.verifications.map(({ exitCode }) => exitCode), data.blockers]).toEqual([[1, 0], []]);
  expect((await shop.type(`/kd goal kd_ksql_lint path=${path} dryRun=true`)).shown).toContain("gives no evidence");
  for (const line of [`/kd goal kd_ksql_lint ${path}`, "/kd next", "/kd risk low reads only", "/kd done"])
    await shop.type(line);
  expect(await shop.document("report.md")).toMatch(
    /\*\*Checked\.\*\* The check passes, but no code ran.*## Rollback.*undoes nothing in a database.*scripts\/fix.sql/s,
  );
});
