import { type BilingualText, say } from "../../core/language.ts";
import type { PostProblem } from "../metadata/live/post.ts";

export const m = {
  enterpriseOnly: say(
    "此工具只用于星空企业版。苍穹、星瀚和旗舰版请用 kd_cosmic_metadata。",
    "This tool is for Enterprise. For cangqiong, xinghan and flagship, use kd_cosmic_metadata.",
  ),
  noServer: say(
    "没有可用的服务器。请设置 kingdee.server（url、acctId、user、appId、appSecretEnv；写在项目的设置里时还需运行 kcode trust），或用 kd_metadata_parse 解析导出的元数据。",
    "No server is set. Set kingdee.server (url, acctId, user, appId, appSecretEnv; in a project's settings it needs kcode trust), or parse an export with kd_metadata_parse.",
  ),
  server: (address: string) => say(`服务器 ${address}`, `the server ${address}`),
  serverFailed: (address: string, why: BilingualText) =>
    say(`星空服务器 ${address} ${why.zh}`, `The Enterprise server ${address} ${why.en}`),
  secretNotSet: (variable: string) =>
    say(
      `环境变量 ${variable} 未设置。请把第三方登录授权的应用密钥放入其中，再启动 kcode。`,
      `The variable ${variable} is not set. Put the application's secret in it, then start kcode again.`,
    ),
  loginRefused: (message: string, variable: string) =>
    say(
      `拒绝了登录${message && `：${message}`}。请检查 kingdee.server 的 acctId、user、appId，${variable} 中的密钥，以及本机时间。`,
      `refused the login${message && `: ${message}`}. Check acctId, user and appId in kingdee.server, the secret in ${variable}, and this machine's clock.`,
    ),
  queryRefused: (formId: string, message: string) =>
    say(
      `没有给出 ${formId}：${message}。请检查表单标识和该用户的权限。`,
      `did not give ${formId}: ${message}. Check the form id and the user's rights.`,
    ),
  notWebApi: say(
    "的答复不是 WebAPI 的答复。kingdee.server.url 应以 /K3Cloud 结尾。",
    "did not answer as the WebAPI does. kingdee.server.url should end in /K3Cloud.",
  ),
  notMetadata: say(
    "的答复不是表单的元数据。请改用 kd_metadata_parse 解析导出的元数据。",
    "answered with something other than a form. Parse an export with kd_metadata_parse instead.",
  ),
  postProblem(failed: PostProblem, seconds: number): BilingualText {
    switch (failed.problem) {
      case "status":
        return say(
          `返回 ${failed.status}。请检查 kingdee.server.url：它应以 /K3Cloud 结尾，且不经重定向。`,
          `answered ${failed.status}. Check kingdee.server.url: it should end in /K3Cloud, and redirects are not followed.`,
        );
      case "unreachable":
        return say(
          `无法连接（${failed.code}）。请检查 kingdee.server.url、代理和网络；自签名证书请通过 NODE_EXTRA_CA_CERTS 提供。`,
          `could not be reached (${failed.code}). Check kingdee.server.url, the proxy and the network; a private certificate goes in NODE_EXTRA_CA_CERTS.`,
        );
      case "timeout":
        return say(`在 ${seconds} 秒内没有答复，请稍后再试。`, `did not answer in ${seconds} s. Try again later.`);
      case "tooLarge":
        return say("的答复过大。请检查 kingdee.server.url。", "sent too large an answer. Check kingdee.server.url.");
    }
  },
};
