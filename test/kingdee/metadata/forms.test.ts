import { describe, expect, test } from "vitest";
import { listFormKeys, openLookup } from "../../../src/kingdee/metadata/lookup.ts";
import * as d from "./documents.ts";
import { placesOf, workbench } from "./workbench.ts";

const named = (forms, formId) => forms.find((form) => form.formId === formId);
const field = (form, key) => form.fields.find((candidate) => candidate.key === key);

describe("Cosmic", () => {
  test("places each kind of field", async () => {
    const { parse } = await workbench(d.COSMIC);
    const form = named((await parse("meta")).forms, "acme_order");
    expect(form).toMatchObject({ family: "cosmic", name: "样品订单", dbRoute: "scm", complete: true });
    expect(placesOf(form)).toEqual({
      billno: "tk_acme_order.fbillno",
      billstatus: "tk_acme_order.fbillstatus",
      acme_org: "tk_acme_order.fk_acme_orgid",
      acme_phone: "tk_acme_order_b.fk_acme_tel",
      acme_title: "tk_acme_order_l.fk_acme_title",
      acme_kind: "tk_acme_order.fk_acme_kind",
      acme_tags: "tk_acme_order_tags.null",
      acme_orgname: "null.null",
      acme_period: "tk_acme_order.null",
      acme_qty: "tk_acme_orderline.fk_acme_qty",
      acme_rate: "tk_acme_orderline.fk_acme_rate",
      acme_lot: "tk_acme_orderlot.fk_acme_lot",
    });
    expect(form.entities.map(({ key, kind, parent }) => [key, kind, parent])).toEqual([
      ["acme_order", "head", null],
      ["acme_lines", "entry", null],
      ["acme_lots", "subEntry", "acme_lines"],
    ]);
    expect(field(form, "billno")).toMatchObject({ name: "订单编号", required: false, inherited: true });
    expect(field(form, "acme_org")).toMatchObject({ lookup: { formId: "bos_org" }, inherited: false });
    expect(field(form, "acme_kind").options).toEqual([{ value: "1", label: "加急" }]);
    expect(form.operations.map(({ key }) => key)).toEqual(["save"]);
    expect(
      form.plugins.map(({ className, place, operation, enabled }) => [className, operation ?? place, enabled]),
    ).toEqual([
      ["acme.OrderEdit", "form", true],
      ["acme.OldEdit", "form", false],
      ["acme.OrderList", "list", true],
      ["acme.OrderSaveOp", "save", true],
    ]);
  });

  test("names a missing ancestor, and a later parse of it completes the form", async () => {
    const { parse, project } = await workbench(d.COSMIC);
    const { forms, text } = await parse("meta/order.dym");
    expect(forms[0]).toMatchObject({ complete: false, missingAncestors: ["tpl0"], unresolvedEdits: 1 });
    expect(text).toContain("Missing ancestors: tpl0");
    expect(field(forms[0], "billno")).toBeUndefined();
    await parse("meta/template.dym");
    const lookup = await openLookup(project);
    expect(lookup.form("ACME_ORDER").complete).toBe(true);
    expect(listFormKeys(lookup.form("acme_order"))).toEqual(
      expect.arrayContaining(["billno", "acme_lines", "acme_from", "acme_org_id", "id"]),
    );
    expect(lookup.registrations("acme.OrderSaveOp")).toMatchObject([
      { form: { formId: "acme_order" }, plugin: { operation: "save" } },
    ]);
    lookup.close();
  });

  test("applies an extension to its original, which keeps its id", async () => {
    const { parse } = await workbench({ ...d.COSMIC, "meta/a.xml": d.EXTENSION });
    const { forms } = await parse("meta");
    const [original, extension] = [named(forms, "acme_order"), named(forms, "beta_ord_ext")];
    expect(field(original, "beta_note")).toMatchObject({ table: "tk_acme_orderline", addedBy: "beta_ord_ext" });
    expect(field(original, "acme_phone")).toMatchObject({ name: "手机", entity: "acme_order" });
    expect(extension.extends.formId).toBe("acme_order");
    expect(extension.fields.filter(({ inherited }) => !inherited).map(({ key }) => key)).toEqual(["beta_note"]);
  });

  test("guesses neither the owner in a missing ancestor nor a route from the template", async () => {
    const { parse } = await workbench({ "meta/a.xml": d.EXTENSION, "meta/t.xml": d.TEMPLATE });
    const form = named((await parse("meta")).forms, "beta_ord_ext");
    expect(form).toMatchObject({ dbRoute: null, extends: { formId: null } });
    expect(field(form, "beta_note")).toMatchObject({ entity: null, table: null, column: "fk_beta_note" });
  });

  test("takes names from the Chinese language file only", async () => {
    const names = (LocaleId, Name) =>
      d.dym(
        { DesignEntityMetaL: d.fdata({}, d.element("DecimalField", { oid: "f8", Name })) },
        { Id: "ord/1+=", Number: "acme_order", LocaleId, Name },
      );
    const { parse } = await workbench({
      ...d.COSMIC,
      "meta/a.zh_CN.dymx": names("zh_CN", "中文"),
      "meta/z.en_US.dymx": names("en_US", "English"),
    });
    const form = named((await parse("meta")).forms, "acme_order");
    expect([form.name, field(form, "acme_qty").name]).toEqual(["中文", "中文"]);
  });

  test("a layout shows the entity that it points to", async () => {
    const view = d.layout({ Id: "v", Key: "acme_view", EntityId: "ord/1+=" }, {});
    const { parse } = await workbench({ ...d.COSMIC, "meta/view.dym": view });
    expect(placesOf(named((await parse("meta")).forms, "acme_view")).billno).toBe("tk_acme_order.fbillno");
  });

  test("ancestors in a circle end", async () => {
    const circle = (Id, ParentId) => d.fdata({ Id, ParentId }, d.element("TextField", { Id, Key: Id }));
    const { parse } = await workbench({ "meta/a.xml": circle("a", "b"), "meta/b.xml": circle("b", "a") });
    expect((await parse("meta")).forms.map(({ fields }) => fields.length)).toEqual([2, 2]);
  });
});

describe("Enterprise", () => {
  test("keeps key, property and column apart, through ancestors and extensions", async () => {
    const references = [
      { FID: "LOOK-1", FFORMID: "BD_Customer", FTABLENAME: "T_BD_CUSTOMER" },
      { FID: "enum-1", FVALUE: "A", FCAPTION: "短期" },
      { FID: "enum-1", FVALUE: "B", FCAPTION: "长期" },
    ];
    const { parse } = await workbench({ "rows.json": JSON.stringify([...d.LOAN_ROWS, ...references]) });
    const { forms, text } = await parse("rows.json", { form: "acme_loan" });
    const [form] = forms;
    expect(form).toMatchObject({ family: "enterprise", formId: "ACME_Loan", complete: true });
    expect(
      form.fields.map(({ key, property, entity, table, column }) => [key, property, entity, table, column]),
    ).toEqual([
      ["FBillNo", "BillNo", "FBillHead", "ACME_T_LOAN", "FBILLNO"],
      ["FLoanQty", "Qty", "FEntity", "ACME_T_LOANENTRY_R", "FQTY"],
      ["FCustId", "CustId", "FBillHead", "ACME_T_LOAN", "FCUSTID"],
      ["FKind", "Kind", "FBillHead", "ACME_T_LOAN", "FKIND"],
      ["F_BETA_Reason", "F_BETA_Reason", "FBillHead", "ACME_T_LOAN", "F_BETA_REASON"],
    ]);
    expect(field(form, "FCustId").lookup.formId).toBe("BD_Customer");
    expect(field(form, "FKind").options.map(({ label }) => label)).toEqual(["短期", "长期"]);
    expect(form.plugins).toMatchObject([
      { className: "Acme.Loans.LoanEdit", place: "form", enabled: true },
      { operation: "Save", python: true },
    ]);
    expect(text).toContain("DynamicObject uses the property");
  });

  test("bare XML does not name its parent, until baseObjectId does", async () => {
    const { parse } = await workbench({
      "rows.json": JSON.stringify(d.LOAN_ROWS.slice(0, 2)),
      "ext.xml": d.LOAN_EXTENSION,
    });
    await parse("rows.json");
    expect((await parse("ext.xml")).forms[0]).toMatchObject({ parentUnknown: true, complete: false });
    const [form] = (await parse("ext.xml", { baseObjectId: "ACME_Loan", name: "扩展", subsystem: "资产" })).forms;
    expect(form).toMatchObject({ complete: true, name: "扩展", subsystem: "资产", extends: { formId: "ACME_Loan" } });
    expect(placesOf(form).F_BETA_Reason).toBe("ACME_T_LOAN.F_BETA_REASON");
  });

  test("form and fid name a document that has no FormId, and cannot rename one that has", async () => {
    const bare = d.kernel(d.element("TextField", { Key: "FNote", FieldName: "FNOTE" }));
    const { parse } = await workbench({ "bare.xml": bare, "loan.xml": d.LOAN });
    expect((await parse("bare.xml", { dryRun: true })).forms[0].formId).toBeNull();
    expect((await parse("bare.xml", { form: "ACME_Note" })).forms[0].formId).toBe("ACME_Note");
    expect((await parse("bare.xml", { fid: "ACME_Other" })).forms[0].formId).toBe("ACME_Other");
    await expect(parse("loan.xml", { form: "SAL_SaleOrder" })).rejects.toThrow(
      "metadata of ACME_Loan, not of SAL_SaleOrder",
    );
  });
});
