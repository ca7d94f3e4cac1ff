// A strict stand-in for an Enterprise server's WebAPI, after what public clients send and read.
// By hand: `K3_SECRET=… node test/kingdee/enterprise/server.mjs` prints the settings for it, then each call.
import { createHash, randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { pathToFileURL } from "node:url";

const ACCOUNT = { acctId: "65ab12cd34ef56", user: "演示用户", appId: "200001_demoApp" };
const PATH = /^\/K3Cloud\/Kingdee\.BOS\.WebApi\.ServicesStub\.(\w+\.\w+)\.common\.kdsvc$/;

const name = (Value) => [
  { Key: 1033, Value: "-" },
  { Key: 2052, Value },
];

const field = (Key, title, FieldName, ElementType, more = {}) => ({
  Key,
  Name: name(title),
  FieldName,
  FieldType: 231,
  ElementType,
  MustInput: 0,
  Editlen: 0,
  LookUpObjectFormId: null,
  Extends: null,
  ...more,
});

export const SALE_ORDER = {
  Id: "SAL_SaleOrder",
  Name: name("销售订单"),
  PkFieldName: "FID",
  Entrys: [
    {
      Key: "FBillHead",
      Name: name("基本信息"),
      EntityType: "HeadEntity",
      TableName: "T_SAL_ORDER",
      Fields: [
        field("FBillNo", "单据编号", "FBILLNO", 12, { Editlen: 30 }),
        field("FDate", "日期", "FDATE", 4, { MustInput: 1 }),
        field("FCustId", "客户", "FCUSTID", 13, { LookUpObjectFormId: "BD_Customer", MustInput: 1 }),
        field("FSalerId", "销售员", "FSALERID", 13, { LookUpObjectFormId: "BD_Saler" }),
        field("FNote", "备注", "FNOTE", 1, { Editlen: 255 }),
        field("F_DEMO_MaxQty", "单行数量上限", "F_DEMO_MAXQTY", 2),
        field("FDocumentStatus", "单据状态", "FDOCUMENTSTATUS", 40, {
          Extends: [
            { Value: "A", Caption: "创建" },
            { Value: "C", Caption: "已审核" },
          ],
        }),
      ],
    },
    {
      Key: "FSaleOrderEntry",
      Name: name("订单明细"),
      EntryName: "SaleOrderEntry",
      EntityType: "EntryEntity",
      TableName: "T_SAL_ORDERENTRY",
      EntryPkFieldName: "FEntryID",
      Fields: [
        field("FMaterialId", "物料编码", "FMATERIALID", 13, { LookUpObjectFormId: "BD_MATERIAL" }),
        field("FQty", "销售数量", "FQTY", 2),
        field("FEntryNote", "行备注", "FNOTE", 1),
      ],
    },
    {
      Key: "FOrderEntryPlan",
      Name: name("交货明细"),
      EntryName: "OrderEntryPlan",
      EntityType: "SubEntryEntity",
      ParentKey: "FSaleOrderEntry",
      TableName: "T_SAL_ORDERENTRYDELIPLAN",
      EntryPkFieldName: "FDetailID",
      Fields: [field("FPlanQty", "交货数量", "FPLANQTY", 2)],
    },
  ],
};

export const succeed = (NeedReturnData) => ({
  Result: { ResponseStatus: { IsSuccess: true, Errors: [] }, NeedReturnData },
});
export const refuse = (Message) => ({ Result: { ResponseStatus: { IsSuccess: false, Errors: [{ Message }] } } });

export async function startServer(secret, onCall = () => {}, saleOrder = SALE_ORDER) {
  const sessions = new Set();
  const state = { calls: [], keepsSessions: true };

  function logIn(request, body, response) {
    if (!request.headers["content-type"]?.startsWith("application/json")) throw new Error("not JSON");
    const [acctId, user, appId, timestamp, sign, lcid] = JSON.parse(body).parameters;
    const signed = [ACCOUNT.acctId, ACCOUNT.user, ACCOUNT.appId, secret, String(timestamp)].sort().join("");
    const isRight =
      [acctId, user, appId, lcid].join() === [...Object.values(ACCOUNT), 2052].join() &&
      Math.abs(Date.now() / 1000 - timestamp) < 300 &&
      sign === createHash("sha256").update(signed).digest("hex");
    const session = randomUUID();
    response.setHeader("set-cookie", `kdservice-sessionid=${session}; path=/; HttpOnly`);
    if (!isRight) return { LoginResultType: 0, Message: `签名 ${sign} 验证失败` };
    if (state.keepsSessions) sessions.add(session);
    return { LoginResultType: 1, KDSVCSessionId: session };
  }

  function queryBusinessInfo(request, body) {
    if (!request.headers["content-type"]?.startsWith("application/x-www-form-urlencoded")) throw new Error("no form");
    const session = /kdservice-sessionid=([^;]+)/.exec(request.headers.cookie ?? "")?.[1];
    if (!sessions.has(session)) return refuse("会话信息已丢失，请重新登录");
    const { FormId } = JSON.parse(new URLSearchParams(body).get("data"));
    return FormId.toLowerCase() === "sal_saleorder" ? succeed(saleOrder) : refuse(`标识为“${FormId}”的业务对象不存在`);
  }

  const methods = { "AuthService.LoginBySign": logIn, "DynamicFormService.QueryBusinessInfo": queryBusinessInfo };
  const server = createServer(async (request, response) => {
    const [method = request.url, body] = [PATH.exec(request.url)?.[1], await text(request)];
    state.calls.push(method);
    onCall(method);
    try {
      if (request.method !== "POST" || (body + JSON.stringify(request.headers)).includes(secret)) throw new Error("no");
      const reply = methods[method](request, body, response);
      response.setHeader("content-type", "text/plain; charset=utf-8").end(JSON.stringify(reply));
    } catch {
      response.writeHead(method in methods ? 400 : 404).end();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}/K3Cloud/`;
  return Object.assign(state, {
    settings: { kingdee: { server: { url, ...ACCOUNT, appSecretEnv: "K3_SECRET" } } },
    endSessions: () => sessions.clear(),
    close: () => void server.close().closeAllConnections(),
  });
}

if (import.meta.url === pathToFileURL(process.argv[1]).href) {
  if (!process.env.K3_SECRET) throw new Error("Set K3_SECRET to any text, here and for kcode.");
  const { settings } = await startServer(process.env.K3_SECRET, console.error);
  console.log(JSON.stringify(settings));
}
