import { type BilingualText, say } from "./language.ts";

/** Why a tool call was refused. The model is told, and the execution goes on. */
const DENIALS = {
  not_allowed: say(
    "这一步需要你的同意。请在交互模式中确认，或事先使用 --allow。",
    "This needs the user's yes. Confirm it interactively, or pass --allow beforehand.",
  ),
  outside_workspace: say("只能写入项目目录内的文件。", "Only files inside the project can be written."),
  protected_path: say("此路径受保护，只能由你自己修改。", "This path is protected; only the user changes it."),
  not_read: say("修改已有文件之前请先读取它。", "Read an existing file before changing it."),
  stale_read: say("文件在读取后已变化，请重新读取。", "The file changed after it was read. Read it again."),
  wrong_phase: say("只有 execute 和 verify 阶段可以写文件。", "Files are written only in execute and verify."),
  file_not_in_plan: say("请先把该文件加入计划并重新批准。", "Add the file to the plan and have it approved again."),
} satisfies Record<string, BilingualText>;

/** Every reason code, with its advice. Providers' own error text is never shown: it can echo a key. */
export const REASONS = {
  ...DENIALS,
  invalid_call: say("调用方式有误，请查看 kcode --help 或 /help。", "The call is wrong. See kcode --help or /help."),
  invalid_input: say("输入无法使用，请检查后重试。", "The input cannot be used. Check it and try again."),
  not_found: say("没有找到，请检查名称或路径。", "Nothing was found. Check the name or the path."),
  unknown_command: say("没有这个命令，/help 会列出全部命令。", "There is no such command. /help lists them."),
  busy: say(
    "正在执行。请等待结束，或用 /stop 取消。",
    "An execution is running. Wait for it, or cancel it with /stop.",
  ),
  invalid_project_config: say("请检查设置文件的语法、字段和类型。", "Check the settings' syntax, keys and types."),
  model_and_credential_required: say(
    "请在 kcode 中输入 /model setup，或用环境变量设置模型和密钥：KCODE_MODEL（如 deepseek/deepseek-flash）加上该供应商的密钥变量，或 KCODE_MODEL 加 KCODE_BASE_URL。",
    "Type /model setup in kcode, or set a model and its key: KCODE_MODEL (such as deepseek/deepseek-flash) with the provider's key variable, or KCODE_MODEL with KCODE_BASE_URL.",
  ),
  provider_authentication_failed: say(
    "供应商不接受此密钥，请检查密钥环境变量。",
    "The provider did not accept the key. Check the key's environment variable.",
  ),
  provider_permission_denied: say(
    "此密钥无权使用该模型，请检查账户权限或换用其他模型。",
    "The key may not use this model. Check the account's access, or choose another model.",
  ),
  provider_connection_failed: say(
    "无法连接到端点，或连接中断。请检查地址、代理和网络；kcode doctor 可以诊断。",
    "The endpoint could not be reached, or the connection broke. Check the address, proxy and network; kcode doctor tests them.",
  ),
  provider_timeout: say(
    "端点长时间没有响应。请检查服务状态，或调大 limits.stallSeconds。",
    "The endpoint went silent. Check the service, or raise limits.stallSeconds.",
  ),
  provider_rate_limited: say("请求过于频繁，请稍后再试。", "The provider is limiting requests. Wait, then try again."),
  provider_quota_exceeded: say(
    "账户额度已用完。请充值或用 /model 换模型。",
    "The account's quota is used up. Top it up or change /model.",
  ),
  provider_failed: say("供应商服务出错，请稍后再试。", "The provider had an error. Wait, then try again."),
  provider_request_rejected: say(
    "供应商拒绝了请求。请确认该模型支持工具调用；kcode doctor 可以诊断。",
    "The provider rejected the request. Check that the model supports tool calls; kcode doctor tests that.",
  ),
  provider_invalid_response: say(
    "响应不完整或格式不对。请检查 baseUrl，或再试一次。",
    "The response was incomplete or not in the expected format. Check baseUrl, or try again.",
  ),
  model_not_found: say(
    "端点没有这个模型或路径，请检查 model 和 baseUrl。",
    "The endpoint has no such model or path. Check model and baseUrl.",
  ),
  context_window_exceeded: say(
    "内容装不进上下文窗口，没有删减任何内容。请缩短输入、/compact、/clear，或修正 limits.contextWindow。",
    "The material does not fit the context window, and nothing was cut. Shorten the input, /compact, /clear, or correct limits.contextWindow.",
  ),
  model_call_budget_exceeded: say(
    "本次执行已达到模型调用上限。请检查工具是否在循环，或调大 limits.maxModelCalls。",
    "This execution reached its limit of model calls. Check for a tool loop, or raise limits.maxModelCalls.",
  ),
  token_budget_exceeded: say(
    "本次对话已达到 token 上限。请调大 limits.maxTokens 或重新启动。",
    "The conversation reached its token limit. Raise limits.maxTokens, or start a new one.",
  ),
  usage_unknown: say(
    "有请求的用量未知，无法保证 token 上限。请取消 limits.maxTokens 或重新启动。",
    "A request's usage is unknown, so the token limit cannot be kept. Remove limits.maxTokens, or start a new conversation.",
  ),
  invalid_summary_id: say(
    "没有这个对话或摘要。请用 /sessions 查看本项目的列表，或使用 /resume latest。",
    "Choose one of this project's summaries from /sessions, or use /resume latest.",
  ),
  invalid_summary: say(
    "摘要为空或已损坏，原上下文保持不变。请重试，或用 /sessions 另选一个。",
    "The summary is empty or damaged, and the context is as it was. Try again, or choose another from /sessions.",
  ),
  write_result_unknown: say(
    "有写操作被中断，结果未知，不会自动重放。请先核实它的影响。",
    "An operation that writes was interrupted, and its result is unknown. It is not replayed: check what it did.",
  ),
  cleanup_incomplete: say(
    "有进程或工具在取消后仍未结束，它做过的事不会撤销。请手动检查并结束它。",
    "A process or tool outlived the cancellation, and what it did is not undone. Find it and end it yourself.",
  ),
  gate_blocked: say("门禁未通过，/kd status 会给出下一步。", "The gate is blocked. /kd status names the next step."),
  repair_limit_reached: say(
    "修复次数已达上限或修复没有改动任何内容，改动仍未得到证明。请查看失败输出，给出提示或再次 /kd goal。",
    "The repairs are used up, or one changed nothing, and the change is not proved. Read why, then give a hint or run /kd goal again.",
  ),
  gave_up: say(
    "模型认为这项工作无法如实完成。请看它的理由，再给出提示或修改需求。",
    "The model says that the work cannot be done honestly. Read its reason, then give a hint or change the requirement.",
  ),
  loop_detected: say(
    "模型在收到建议后仍在重复同样的失败。请给出新的思路或更多信息。",
    "The model kept repeating a failure after advice. Give it another approach or more facts.",
  ),
  storage_failed: say(
    "无法读写文件，请检查磁盘空间和权限。",
    "A file could not be read or written. Check space and rights.",
  ),
  damaged_state: say("保存的文件已损坏，已原样保留。", "A stored file is damaged, and was kept as it is."),
  not_passed: say("工具已运行：有错误级别的问题，或没有找到结果。", "The tool ran, and found errors or found nothing."),
  tool_failed: say("工具执行失败。", "The tool failed."),
  internal_error: say(
    "kcode 内部出错。请设置 KCODE_DEBUG=1 重现，并附上输出报告问题。",
    "kcode itself failed. Repeat it with KCODE_DEBUG=1 and report the output.",
  ),
} satisfies Record<string, BilingualText>;

export type Reason = keyof typeof REASONS;

export const isDenial = (reason: Reason): boolean => reason in DENIALS;

const WRONG_CALLS: readonly Reason[] = [
  "invalid_call",
  "unknown_command",
  "invalid_project_config",
  "model_and_credential_required",
];

export const getExitCode = (reason: Reason): 1 | 2 => (WRONG_CALLS.includes(reason) ? 2 : 1);
