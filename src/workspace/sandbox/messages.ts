import { joinPhrases, type Phrase, say } from "../../core/language.ts";

export const m = {
  unavailable: (obstacle: Phrase) =>
    joinPhrases([say("这台机器上没有沙箱。", "This machine has no sandbox."), obstacle], " "),
  install: (packages: string[]) =>
    say(
      `请安装 ${packages.join("、")}，例如：sudo apt install ${packages.join(" ")}`,
      `Install ${packages.join(" and ")}, as with: sudo apt install ${packages.join(" ")}`,
    ),
  noNamespaces: (error: string) =>
    say(
      `系统不允许创建用户命名空间（${error}）。Ubuntu 24.04 及以上请运行 sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0；在容器中请允许命名空间。`,
      `The system allows no user namespaces (${error}). On Ubuntu 24.04 and later, run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0. In a container, allow namespaces.`,
    ),
  noSeatbelt: say(
    "缺少 macOS 自带的 /usr/bin/sandbox-exec。",
    "/usr/bin/sandbox-exec, which comes with macOS, is missing.",
  ),
  windowsSetUp: say(
    "Windows 沙箱尚未经过实际测试。如需试用，请运行一次（需要管理员权限）：npx @anthropic-ai/sandbox-runtime windows-install",
    "The Windows sandbox is untried. To try it, run this once, as an administrator: npx @anthropic-ai/sandbox-runtime windows-install",
  ),
  noProxyPort: (first: number, last: number) =>
    say(
      `沙箱需要 ${first} 到 ${last} 中的一个空闲端口。请关闭其他 kcode 后重试。`,
      `The sandbox needs a free port from ${first} to ${last}. Close another kcode, and try again.`,
    ),
  didNotStart: (error: string) =>
    say(
      `沙箱未能启动，命令没有运行：${error}\n请运行 kcode doctor。`,
      `The sandbox did not start, and the command was not run: ${error}\nRun kcode doctor.`,
    ),
  tooManyFiles: say(
    "项目中的密钥文件和指令文件太多，沙箱无法逐一保护，命令没有运行。请在更小的目录中启动 kcode，或在沙箱外运行该命令。",
    "The project has more secrets files and instruction files than the sandbox can guard, so the command was not run. Start kcode in a smaller folder, or run the command outside the sandbox.",
  ),

  withdrawn: (path: string, keptAt: string) =>
    say(
      `${path} 在沙箱命令运行期间出现，而这类命令不能创建它，因此已移到 ${keptAt}。如果是用户创建的，请把它移回去。`,
      `A sandboxed command may not create ${path}, which appeared while one ran. It was moved to ${keptAt}. If the user made it, they can move it back.`,
    ),
  blockedWrite: (error: string) =>
    say(
      `沙箱阻止了一次写入（${error}）。只有项目和临时目录可写，其中 git 的钩子和配置、设置文件、指令文件和密钥文件除外。`,
      `The sandbox blocked a write (${error}). Only the project and $TMPDIR are writable, and not git's hooks and config, settings, instruction files or secrets files.`,
    ),
  blockedRead: (paths: string[]) =>
    say(
      `沙箱隐藏了可能含有密钥的 ${paths.join("、")}。`,
      `The sandbox hides ${paths.join(", ")}, which may hold secrets.`,
    ),
  blockedVariables: (names: string[]) =>
    say(
      `沙箱去掉了环境变量 ${names.join("、")} 中的密钥。用户可以把变量名加入设置 sandbox.variables。`,
      `The sandbox withholds the secret in ${names.join(", ")}. The user can add a name to the setting sandbox.variables.`,
    ),
  blockedHosts: (hosts: string[]) =>
    say(
      `沙箱阻止了对 ${hosts.join("、")} 的连接。用户可以把主机加入设置 sandbox.domains。`,
      `The sandbox blocked the connection to ${hosts.join(", ")}. The user can add a host to the setting sandbox.domains.`,
    ),
  noNetwork: say(
    "沙箱只能访问自己的回环地址，以及通过 HTTP 代理访问 sandbox.domains；在沙箱外运行的服务无法访问。",
    "The sandbox reaches only its own loopback, and sandbox.domains through an HTTP proxy. Servers that run outside it are out of reach.",
  ),
};
