import { chmodSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { CHECK, change, FIX, FIXED, NO_FAULTS, plan, planOf, SHOP, SOURCE, shell, workshop } from "./support.ts";

const TAX = "src/tax.mjs";

test("the patch is whole, exact and private, and only what is shown is masked", async () => {
  const files = {
    "gbk.txt": Buffer.from("\xb2\xc9\xb9\xba\xb6\xa9\xb5\xa5 one\r\n", "latin1"),
    "web.config": '<add connectionString="Server=db;Password=hunter2-secret;" />\n<debug>one</debug>\n',
    "long.txt": Array.from({ length: 2100 }, (_, n) => `old ${n}\n`).join(""),
    "logo.bin": Buffer.from([0, 1, 2]),
    "gone.txt": "no line end",
    "start.sh": "true\n",
  };
  const shop = await workshop({ ...files, ".env": "PLAIN=env-only-one\n" }, { git: true });
  await shop.approve([...Object.keys(files), "新 文件.txt", ".env"]);
  await shop.type("/kd", change("gbk.txt", "one", "two"), change("web.config", ">one<", ">two<"));
  shop.write("long.txt", files["long.txt"].replaceAll("old", "new"));
  shop.write("logo.bin", Buffer.from([0, 3]));
  shop.write("新 文件.txt", "new\n");
  shop.write(".env", "PLAIN=env-only-two\n");
  rmSync(shop.at("gone.txt"));
  chmodSync(shop.at("start.sh"), 0o755);
  const { shown } = await shop.type("/kd diff");
  expect(shown).toContain("+采购订单 two");
  expect(shown).not.toMatch(/hunter2|env-only/);
  expect((await shop.type("/kd diff gbk.txt")).data.files).toEqual([{ path: "gbk.txt", added: 1, removed: 1 }]);

  await shop.type("/kd verify 0 looked");
  const { folder, report } = (await shop.type("/kd done")).data;
  expect(shop.read(report)).toMatch(/`long.txt` \| changed \| \+2100 −2100.*The patch lacks `.env`/s);
  expect(shop.read(report)).not.toContain("hunter2");
  expect(shop.everything(shop.home)).not.toContain("env-only");
  expect(statSync(`${folder}changes.diff`).mode & 0o077).toBe(0);
  shop.git("apply", "-R", "--whitespace=nowarn", `${folder}changes.diff`);
  expect(shop.git("status", "--porcelain", "--ignored")).toBe(" M .env\n");

  await shop.restart();
  expect((await shop.type("/kd diff")).shown).toBe(shown);
});

describe("/kd done", () => {
  test("gathers the acceptance, the user's word and the risk, from execute in normal mode", async () => {
    const answers = [undefined, "accept", "word", "low only an operator"];
    const shop = await workshop(SHOP, { answers, allow: ["shell"] });
    await shop.type("/kd normal make total() multiply");
    for (const text of ["It adds.", "It multiplies.", planOf([SOURCE])])
      for (const line of [`/kd doc ${text}`, "/kd next"]) await shop.type(line);
    await shop.type("/kd", FIX, shell(`echo // >> ${TAX}`));
    const { data } = await shop.type("/kd done");
    expect([data.phase, data.proof.verdict, data.changed, answers]).toEqual(["done", "attested", [SOURCE, TAX], []]);
    expect(await shop.document("report.md")).toMatch(/The user's word.*accepted them.*\*\*Low\*\*.*only an operator/s);
  });

  test("offers to run a check that is stale, and ends nothing where the user is not ready", async () => {
    const shop = await workshop(SHOP, { answers: ["yes", "no", "check"], ...NO_FAULTS });
    await shop.type("/kd fix it", plan([SOURCE]), FIX);
    shop.write("notes.md", "mine");
    expect((await shop.type("/kd done")).reason).toBe("gate_blocked");
    expect((await shop.type("/kd done")).data).toMatchObject({
      phase: "done",
      proof: { verdict: "proved" },
      changed: [SOURCE],
    });
    expect(await shop.document("report.md")).toContain("outside the plan: `notes.md`");
  });

  test("asks nothing where a blocker is not the user's to lift, and delivers no failing check", async () => {
    const shop = await workshop(SHOP, { answers: ["yes"], settings: { workflow: { maxRepairs: 0 } } });
    await shop.type("/kd fix it", plan([SOURCE]));
    for (const line of ["/kd done", "/kd done --unproved please"])
      expect((await shop.type(line)).reason).toBe("gate_blocked");
    expect(shop.asked).toHaveLength(1);
  });

  test("--report copies the delivery out, also later, and replaces nothing of the user's", async () => {
    const shop = await workshop({ ...SHOP, "docs/report.md": "mine" }, NO_FAULTS);
    await shop.approve([SOURCE]);
    await shop.type(`/kd goal ${CHECK}`, FIX);
    for (const line of ["/kd done --report docs", "/kd done --report", "/kd done --unproved"])
      expect((await shop.type(line)).status).toBe("failed");
    expect([shop.read("docs/report.md"), (await shop.status()).phase]).toEqual(["mine", "verify"]);
    for (const folder of ["../out 1", "../out 1", "../second"]) {
      const { data } = await shop.type(`/kd done --report "${folder}"`);
      expect(data.report).toBe(shop.at(`${folder}/report.md`));
      for (const name of ["report.md", "changes.diff", "evidence/verify-2.txt"])
        expect(shop.read(`${folder}/${name}`)).toBe(await shop.document(name));
    }
    expect(JSON.parse(await shop.document("delivery.json"))).toMatchObject({
      formatVersion: 1,
      proof: { verdict: "proved" },
      review: { honest: true },
    });
  });

  const PASSWORD = "db.password=hunter2-secret\n";
  const FAR = `${PASSWORD}${"# filler\n".repeat(9)}debug=one\n`;
  test.each([
    ["beside the change", `${PASSWORD}debug=one\n`, "changes.masked.diff"],
    ["in UTF-16, which a patch holds whole", Buffer.from(`\ufeff${FAR}`, "utf16le"), "changes.masked.diff"],
    ["far from the change", FAR, "changes.diff"],
  ])("--report hands on no password %s", async (_, contents, patch) => {
    const earlier = { "../out/delivery.json": "{}", "../out/changes.diff": "", "../out/changes.masked.diff": "" };
    const shop = await workshop({ "app.properties": contents, ...earlier });
    await shop.approve(["app.properties"]);
    await shop.type("/kd", change("app.properties", "=one", "=two"));
    await shop.type("/kd verify 0 looked");
    const { folder } = (await shop.type("/kd done")).data;
    await shop.restart();
    const { shown } = await shop.type("/kd done --report ../out");
    expect(readdirSync(shop.at("../out")).filter((name) => name.endsWith(".diff"))).toEqual([patch]);
    expect(shop.read(`../out/${patch}`)).toContain("+debug=two");
    expect(shop.everything(shop.at("../out"))).not.toContain("hunter2");
    for (const text of [shown, shop.read("../out/report.md")])
      expect(text.includes("changes.masked.diff")).toBe(patch !== "changes.diff");

    expect((await shop.type(`/kd done --report ${folder}`)).status).toBe("failed");
    shop.git("apply", "-R", `${folder}changes.diff`);
    expect(readFileSync(shop.at("app.properties"))).toEqual(Buffer.from(contents));
  });
});

describe("a run that was delivered as unproved", () => {
  test("says so with the reason, and /kd verify completes its report", async () => {
    const shop = await workshop(SHOP, { answers: ["unproved", "the test server is down"] });
    await shop.approve([SOURCE]);
    shop.write(SOURCE, FIXED);
    expect((await shop.type("/kd done")).data).toMatchObject({
      phase: "done",
      proof: { verdict: "unproved" },
      next: expect.stringContaining("/kd verify 0"),
    });
    expect(await shop.document("report.md")).toMatch(/^# .*\n\n\*\*Not proved\.\*\*\n\n.*the test server is down/);
    const patch = await shop.document("changes.diff");

    await shop.restart();
    expect((await shop.type("/kd verify 1 order 7 came out wrong")).data).toMatchObject({
      phase: "done",
      proof: { verdict: "failed" },
    });
    shop.write(SOURCE, `${FIXED}// later\n`);
    expect((await shop.type("/kd verify 0 saved an order on the test server")).data.proof.verdict).toBe("attested");
    expect(await shop.document("report.md")).toMatch(
      /The user's word.*After the delivery.*saved an order.*no longer as delivered: `src\/price.mjs`.*the test server is down/s,
    );
    expect([
      await shop.document("changes.diff"),
      JSON.parse(await shop.document("delivery.json")).proof.verdict,
    ]).toEqual([patch, "attested"]);
  });

  test("is the only finished run that takes the user's word, and --unproved does not lower a proof", async () => {
    const shop = await workshop(SHOP, NO_FAULTS);
    await shop.approve([SOURCE]);
    await shop.type(`/kd goal ${CHECK}`, FIX);
    expect((await shop.type("/kd done --unproved just in case")).data.proof.verdict).toBe("proved");
    expect((await shop.type("/kd verify 0 looked")).reason).toBe("gate_blocked");
  });
});

test("the report names what a tool could not check", async () => {
  const plugin =
    'import kd.bos.form.plugin.AbstractFormPlugin;\nclass A extends AbstractFormPlugin { void work() { getModel().getValue("qty"); } }\n';
  const shop = await workshop({ "A.java": plugin });
  await shop.approve([], "/kd quick cangqiong tidy up");
  for (const line of ["/kd goal kd_check A.java", "/kd done"]) await shop.type(line);
  expect(await shop.document("report.md")).toMatch(
    /\*\*Checked\.\*\*.*### What the tools could not check\n\n- .*## Requirement/s,
  );
});
