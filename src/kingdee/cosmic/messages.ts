import { type BilingualText, say } from "../../core/language.ts";

export const m = {
  noConfig: (path: string) =>
    say(
      `${path} 不存在。请创建它，或用 config= 指定位置。`,
      `${path} does not exist. Create it, or name its place with config=.`,
    ),
  mustBeObject: say("必须是 JSON 对象。", "must be a JSON object."),
  mustBeText: say("必须是字符串。", "must be a string."),
  mustBePositive: say("必须是正数。", "must be a positive number."),
  mustBeUrl: say("必须是不含密码的 http 或 https 地址。", "must be an http or https address with no password in it."),
  required: say("缺少此项。", "is required."),
  tlsIsVerified: say(
    "不起作用：kcode 始终校验 TLS。自签名证书请通过 NODE_EXTRA_CA_CERTS 提供。",
    "has no effect: kcode always verifies TLS. Give a private certificate through NODE_EXTRA_CA_CERTS.",
  ),
  variableNotSet: (name: string) => say(`环境变量 ${name} 未设置。`, `the variable ${name} is not set.`),
  noGraph: (path: string) =>
    say(`${path} 不存在，kd_cosmic_api 不会使用它。`, `${path} does not exist, so kd_cosmic_api goes without it.`),
  noUrl: say("为空，不会查询任何接口。", "is empty, so no endpoint is asked."),
  plainHttp: say(
    "使用 http，令牌会明文传输。请改用 https。",
    "is plain http, so the token travels unencrypted. Use https.",
  ),
  untrusted: (path: string, keys: readonly string[]) => {
    const command = path === "ok-cosmic.json" ? "kcode trust" : `kcode trust ${path}`;
    return say(
      `${path} 未被信任，不使用 ${keys.join("、")}。请检查该文件，然后运行 ${command}。`,
      `${path} is not trusted, so ${keys.join(" and ")} went unused. The user should review the file, then run ${command}.`,
    );
  },
  mendConfig: (path: string) => say(`${path} 有错误，请先改正：`, `${path} has errors. Mend them first:`),
  checked: (path: string, errors: number, warnings: number) =>
    say(`${path}：${errors} 个错误，${warnings} 个警告。`, `${path}: errors ${errors}, warnings ${warnings}.`),
  order: (sources: BilingualText) => say(`元数据来源：${sources.zh}`, `Metadata comes from: ${sources.en}`),
  wouldCheck: (path: string) =>
    say(
      `预览。kd_cosmic_config 将检查 ${path}，不发送请求。`,
      `Dry run. kd_cosmic_config would check ${path}, and send nothing.`,
    ),
  cosmicOnly: say(
    "此工具只用于苍穹、星瀚和旗舰版。企业版请用 kd_enterprise_metadata。",
    "This tool is for cangqiong, xinghan and flagship. For Enterprise, use kd_enterprise_metadata.",
  ),
  endpoint: (address: string) => say(`接口 ${address}`, `the endpoint ${address}`),
  database: (name: string) => say(`数据库 ${name}`, `the database ${name}`),
  noLiveSource: say(
    "请用 kd_metadata_parse 解析它的元数据，或在 ok-cosmic.json 中设置接口，或设置 kingdee.database。",
    "Parse its metadata with kd_metadata_parse, or set an endpoint in ok-cosmic.json or the kingdee.database setting.",
  ),
  endpointFailed: (address: string, why: BilingualText) =>
    say(`元数据接口 ${address} ${why.zh}`, `The metadata endpoint ${address} ${why.en}`),
  httpStatus(status: number) {
    if (status === 401 || status === 403)
      return say(
        `返回 ${status}。请检查 apiToken 和 openApiSign。`,
        `answered ${status}. Check apiToken and openApiSign.`,
      );
    if (status < 400)
      return say(
        `返回 ${status}，不跟随重定向。请把最终地址写入 apiUrl。`,
        `answered ${status}, and redirects are not followed. Put the final address in apiUrl.`,
      );
    return say(`返回 ${status}。请检查 apiUrl 和服务状态。`, `answered ${status}. Check apiUrl and the service.`);
  },
  timedOut: (seconds: number) =>
    say(
      `在 ${seconds} 秒内没有答复。请检查服务，或调大 timeoutSeconds。`,
      `did not answer in ${seconds} s. Check the service, or raise timeoutSeconds.`,
    ),
  unreachable: (code: string) =>
    isCertificateFault(code)
      ? say(
          `的证书无法验证（${code}）。${CERTIFICATE.zh}`,
          `has a certificate that cannot be verified (${code}). ${CERTIFICATE.en}`,
        )
      : say(
          `无法连接（${code}）。请检查 apiUrl、代理和网络。`,
          `could not be reached (${code}). Check apiUrl, the proxy and the network.`,
        ),
  answerTooLarge: say("的答复过大。请检查 apiUrl。", "sent too large an answer. Check apiUrl."),
  notMetadata: say(
    "的答复不是元数据。请检查 apiUrl，以及是否需要登录。",
    "answered with something other than metadata. Check apiUrl, and whether it wants a login.",
  ),
  refused: (message: string) => say(`拒绝了请求：${message}`, `refused the request: ${message}`),
  notPostgresUrl: say(
    "kingdee.database 必须形如 postgres://用户:密码@主机:5432/库名。",
    "kingdee.database must look like postgres://user:password@host:5432/name.",
  ),
  databaseFailed(name: string, code: string) {
    const byCode = code.includes("does not support SSL") ? NO_TLS : DATABASE_ADVICE.get(code.slice(0, 2));
    const advice = isCertificateFault(code) ? CERTIFICATE : (byCode ?? CHECK_ADDRESS);
    return say(
      `无法从数据库 ${name} 读取元数据（${code}）。${advice.zh}`,
      `Metadata could not be read from the database ${name} (${code}). ${advice.en}`,
    );
  },
};

const isCertificateFault = (code: string) => /CERT|SIGNATURE|ISSUER/.test(code);

const CERTIFICATE = say(
  "TLS 始终会校验；请通过 NODE_EXTRA_CA_CERTS 提供私有证书。",
  "TLS is always verified; give a private certificate through NODE_EXTRA_CA_CERTS.",
);
const NO_TLS = say(
  '若接受明文传输，请在地址后加 ?sslmode=disable，或在 ok-cosmic.json 的 database 中写 "sslmode": "disable"。',
  'To connect unencrypted, end the URL with ?sslmode=disable, or put "sslmode": "disable" in the database of ok-cosmic.json.',
);
const CHECK_ADDRESS = say("请检查地址、库名和网络。", "Check the address, the database's name and the network.");

/** By the class of PostgreSQL's error code. */
const DATABASE_ADVICE = new Map([
  ["28", say("请检查用户名和密码。", "Check the user and the password.")],
  [
    "42",
    say(
      "请确认这是元数据库和正确的 schema，且该用户可以读取 t_meta_entitydesign。",
      "Check that this is the metadata database and schema, and that the user may read t_meta_entitydesign.",
    ),
  ],
]);
