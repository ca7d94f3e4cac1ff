import { type BilingualText, composeText, localize, type Phrase, say } from "../core/language.ts";
import type { Proof, ProofReason, ProofVerdict } from "./proof.ts";

const changedLines = (count: number) => `${count} changed line${count === 1 ? "" : "s"}`;

const verdicts: Record<ProofVerdict, BilingualText> = {
  proved: say("已证明。", "Proved."),
  preserved: say("行为未变。", "Behaviour kept."),
  checked: say("已检查。", "Checked."),
  attested: say("用户自述。kcode 没有运行任何检查。", "The user's word. kcode ran no check."),
  unproved: say("未证明。", "Not proved."),
  failed: say("检查未通过。", "The check fails."),
};

const reasons: Record<ProofReason, BilingualText> = {
  no_code: say("检查通过，没有改动代码。", "The check passes, and no code changed."),
  no_test_ran: say("检查通过，但没有运行任何代码。", "The check passes, but no code ran."),
  rehearsed: say(
    "已在样例行上演练。没有在真实数据库上执行过。",
    "Rehearsed on sample rows. Nothing ran on a real database.",
  ),
  nothing_changed: say("没有任何文件改动。", "No file has changed."),
  planned_code_unchanged: say("计划中的代码没有改动。", "The code in the plan has not changed."),
  earlier_code_unknown: say(
    "改动前的代码没有保存下来，无法对比。",
    "The code as it was before the change was not kept, so it cannot be compared.",
  ),
  flaky: say("同样的文件，检查时而通过，时而失败。", "The check both passed and failed on the same files."),
  check_changes_files: say(
    "检查改动了源文件，所以通过的并不是现在这些文件。",
    "The check changed source files, so what passed is not what is there now.",
  ),
  needs_outside: say(
    "检查在沙箱内的副本上不通过，而实验未获准在沙箱外运行。",
    "The check fails on a copy in the sandbox, and the experiments were not allowed outside it.",
  ),
  copy_fails: say(
    "检查在未改动的副本上不通过，无法做实验。",
    "The check fails on an unchanged copy of the project, so no experiment can tell anything.",
  ),
  passes_without_change: say("去掉代码改动后，检查照样通过。", "The check also passes without the change to the code."),
  code_not_read: say(
    "即使把改动的代码换成乱码，检查也通过：它没有读取这些文件，或者根本不会失败。",
    "The check passes even with garbage in the changed code: it does not read those files, or it cannot fail.",
  ),
  tests_inside_code: say(
    "新测试写在新的代码文件里，无法与改动分开。",
    "The new tests are inside a new code file, and cannot be parted from the change.",
  ),
  no_fault_noticed: say(
    "在改动中植入的缺陷，检查一个也没有发现。",
    "The check noticed none of the faults that were planted in the change.",
  ),
  faults_refused: say(
    "植入的缺陷即使不生效，检查也会拒绝，就像格式检查或文本比对那样，所以无法说明它运行了这些行。",
    "The check refuses each planted fault even when it is switched off, as a formatter or a text comparison does, so nothing shows that it runs those lines.",
  ),
  out_of_time: say(
    "时间用完时，检查还没有发现任何植入的缺陷。",
    "Time ran out before the check had noticed a planted fault.",
  ),
};

const nextSteps: Partial<Record<ProofReason, BilingualText>> = {
  flaky: say("请先让检查的结果稳定下来。", "Make the check reliable first."),
  check_changes_files: say("请查看这些改动，然后再运行一次。", "Look at those changes, and run it again."),
  needs_outside: say(
    "如果检查需要数据库或网络，请同意在沙箱外做实验（脚本中用 --allow shell）。",
    "If the check needs a database or the network, allow the experiments outside the sandbox (--allow shell in a script).",
  ),
  copy_fails: say(
    "副本中没有旧的构建产物，请使用会先构建的检查命令。",
    "The copy has no earlier build outputs, so use a check that builds what it needs.",
  ),
  passes_without_change: say(
    "请添加一个在旧代码上会失败的测试；如果只是重构，请如实声明。",
    "Add a test that fails on the old code, or declare the change a refactoring if it is one.",
  ),
  code_not_read: say("请换一个会构建并运行这些文件的检查命令。", "Use a check that builds and runs those files."),
  tests_inside_code: say("请在单独的测试文件中添加测试。", "Add a test in a file of its own."),
  no_fault_noticed: say("请为这些行的行为添加断言。", "Add assertions on what those lines do."),
  faults_refused: say(
    "请使用只运行测试的检查命令，或者把格式检查写成单独的一条命令，用 && 连接。",
    "Use a check that runs the tests alone, or make the formatter a command of its own, joined by &&.",
  ),
  out_of_time: say(
    "再运行一次会从中断处继续；也可以调大 workflow.proofSeconds，或换一个更快的检查。",
    "Another run goes on where this one stopped. You can also raise workflow.proofSeconds, or use a quicker check.",
  ),
};

const otherEditedTests = say("其他改动过的测试", "Other edited tests");

const editedTitles: Record<Proof["oldTests"], BilingualText> = {
  not_run: say("改动过的测试（未与旧测试对比）", "Edited tests (not compared with the old ones)"),
  passed: say("新增或改动的测试（旧测试仍然通过）", "New or edited tests (the old ones still pass)"),
  not_compared: say(
    "只有新增内容的测试（检查离不开新增的部分，因此无法与旧测试对比）",
    "Tests that only gained lines (the old tests could not be compared, since the check needs what is new)",
  ),
  broken: otherEditedTests,
  unread: otherEditedTests,
};

export const m = {
  verdicts,
  reasons,
  nextSteps,
  editedTitles,
  provedWithFaults: (count: number) =>
    say(
      `检查在有改动时通过、没有改动时失败，并发现了植入在 ${count} 行改动中的缺陷。`,
      `The check passes with the change and fails without it, and it noticed faults planted in ${changedLines(count)}.`,
    ),
  provedWithoutFaults: say(
    "检查在有改动时通过、没有改动时失败。没有植入缺陷。",
    "The check passes with the change and fails without it. No fault was planted.",
  ),
  preservedWithFaults: (count: number) =>
    say(
      `旧测试在新代码上通过，检查也发现了植入在 ${count} 行改动中的缺陷。`,
      `The old tests pass on the new code, and the check noticed faults planted in ${changedLines(count)}.`,
    ),
  preservedWithoutFaults: say(
    "旧测试在新代码上通过，检查也读取了改动的文件。没有植入缺陷。",
    "The old tests pass on the new code, and the check reads the changed files. No fault was planted.",
  ),
  countUnnoticed: (count: number) =>
    say(`有 ${count} 行改动，检查察觉不到。`, `The check does not notice ${changedLines(count)}.`),
  unnoticedTitle: say("检查察觉不到的改动行", "Changed lines that the check does not notice"),
  untriedTitle: say("因时间不够而没有植入缺陷的改动行", "Changed lines where no fault was tried, for lack of time"),
  brokenTitle: say("要求变了的测试（旧版本现在不通过）", "Tests whose demands changed (as they were, they fail now)"),
  unreadTitle: say(
    "删改了内容、而检查没有运行过其旧版本的测试",
    "Tests that lost lines, and that the check never ran as they were",
  ),
  outputTitle: say("检查的输出", "What the check printed"),
  heading: (title: Phrase) => say(`${localize(title, "zh")}：`, `${localize(title, "en")}:`),
  more: (count: number) => say(`  ……另有 ${count} 项`, `  … and ${count} more`),

  progress: (step: Phrase) => composeText((t) => `${t(say("实验：", "Experiment: "))}${t(step)}`),
  onUnchangedCopy: say("未改动的副本", "an unchanged copy"),
  withoutChange: say("去掉代码改动", "without the change"),
  withOldTests: say("旧测试", "the old tests"),
  timingAgain: say("重新测量检查的正常耗时", "how long the check takes when all is well"),
  withGarbage: say("检查是否读取改动的文件", "whether the check reads the changed files"),
  withOtherSpacing: say("检查是否只比对文本", "whether the check only looks at the text"),
  withFault: (place: string, done: number, all: number) =>
    say(`在 ${place} 植入缺陷（${done}/${all} 行）`, `a fault in ${place} (line ${done} of ${all})`),
  timedOut: (seconds: number) => say(`[${seconds} 秒后仍未结束]`, `[Still running after ${seconds} s]`),

  copyNotMounted: say(
    "无法为实验挂载项目副本。请确认临时目录还有空间，然后重试。",
    "The project's copy could not be mounted for an experiment. See that the temporary folder has room, and try again.",
  ),
  tooLargeToCopy: (gigabytes: number) =>
    say(
      `项目（不含依赖和构建产物）超过 ${gigabytes} GB，无法复制来做实验。请把大的数据文件移到项目之外。`,
      `Without dependencies and build outputs the project is over ${gigabytes} GB, too large to copy for experiments. Move large data files out of it.`,
    ),
  inProject: say("在项目中运行检查", "the check, in the project itself"),
  checkChangedFiles: (paths: string) => say(`检查改动了：${paths}`, `The check changed: ${paths}`),
  nameACheck: say(
    "请在 -- 之后给出检查命令，例如：kcode prove -- npm test",
    "Give the check after --, as in: kcode prove -- npm test",
  ),
  acceptTests: say(
    "如果这些测试确实应该改变，请加上 --accept-tests。",
    "If those tests are meant to change, add --accept-tests.",
  ),
  untriedLine: say("时间不够，没有在这行改动上试验。", "No fault was tried in this changed line, for lack of time."),
  unnoticedLine: (fault: string) =>
    say(`植入这个缺陷后，检查照样通过：${fault}`, `The check still passes with this fault: ${fault}`),
  moreTime: say("请调大 workflow.proofSeconds。", "Raise workflow.proofSeconds."),
  addAssertion: say("请添加一个测试，断言这一行的行为。", "Add a test that asserts what this line does."),
  noHistory: say(
    "这里既不是 git 仓库，也不是 Subversion 工作副本，无法得知改动前的内容。请在其中之一里运行，或者使用 /kd，它会自己保存快照。",
    "This is neither a git repository nor a Subversion working copy, so the change is unknown. Run it in one, or use /kd, which takes its own snapshots.",
  ),
  unknownBase: (base: string) =>
    say(
      `找不到 ${base} 与当前提交的共同祖先。请检查名称；在 CI 中请拉取完整历史。`,
      `${base} and the current commit have no known common ancestor. Check the name; in CI, fetch the whole history.`,
    ),
  submoduleMissing: (path: string) =>
    say(
      `子模块 ${path} 有改动，但没有检出，无法对比其中的文件。请运行 git submodule update --init；如果删除了它，请单独提交这次删除，再证明其余改动。`,
      `The submodule ${path} has changed but is not checked out, so its files cannot be compared. Run git submodule update --init. If you removed it, commit that alone and prove the rest.`,
    ),
  historyFailed: (program: string, output: string) =>
    say(`${program} 无法给出改动：${output}`, `${program} could not give the change: ${output}`),
};
