import { posix } from "node:path";
import { groupBy } from "../../core/groups.ts";
import { listFiles } from "../../workspace/ripgrep.ts";
import type { Frame } from "./frame.ts";

/** Kingdee's code, the runtimes, the application servers, and the libraries that either platform or a build brings along. */
const NOT_OWN = {
  java: /^(?:kd|java|javax|jakarta|jdk|sun|scala|kotlin|groovy|junit|worker|oracle|redis|okhttp3|okio|feign|reactor|dm|lombok|javassist|ch\.qos|cn\.hutool|net\.(?:sf|bytebuddy)|io\.(?:netty|grpc|lettuce|undertow|micrometer)|weblogic|com\.(?:kingdee|apusic|tongweb|bes|bea|primeton|cvicse|inforsuite|sap|mchange|p6spy|highgo|oceanbase|huawei\.(?:gauss|opengauss)\w*|sun|oracle|alibaba|google|fasterxml|mysql|microsoft|zaxxer|rabbitmq|intellij|netflix|ibm|kingbase8|caucho|squareup|aliyun|baomidou)|org\.(?:apache|springframework|eclipse|gradle|codehaus|junit|opentest4j|testng|mockito|postgresql|slf4j|hibernate|mybatis|quartz|redisson|elasticsearch|jboss|glassfish|wildfly|xnio|mortbay|jvnet|opengauss|mariadb|graalvm|mozilla|dom4j|json|yaml|bouncycastle|aspectj))\.|\$Proxy\d|\$\$/,
  // Cosmic's monitor prints the request's steps in the shape of .NET frames: `at FormService.a_form.loadData()`.
  dotnet:
    /^(?:Kingdee|kd|FormService|System|Microsoft|Mono|IronPython|Newtonsoft|Oracle\w*|Npgsql|MySql|log4net|NLog|NPOI|RestSharp|ServiceStack|Castle|Dapper|NUnit|Xunit|DevExpress|ASP|CallSite)\./,
  python: /[\\/](?:Lib|lib[\\/](?:iron)?python[\d.]*|site-packages)[\\/]/,
};

/** Kingdee's template starts the server from the project, so this lies under every error of the platform's start. */
const LAUNCHER = /\.cosmic\.debug\.(?:\w+\.)?(?:\w*Launcher|DebugApplication)\./;

interface Owner {
  /** Whether its name is nobody else's. */
  own: boolean;
  /** The project's file that it is in, where exactly one fits. */
  file?: string;
}

export interface ProjectCode {
  findOwner(frame: Frame): Owner;
  /** The project's file for a path as another machine printed it. */
  findFile(path: string): string | undefined;
}

const isLibrary = ({ runtime, method, file = "" }: Frame): boolean =>
  NOT_OWN[runtime].test(runtime === "python" ? file : method);

export async function indexProjectCode(dir: string, signal: AbortSignal): Promise<ProjectCode> {
  const paths = await listFiles(dir, { signal, extensions: [".java", ".cs", ".py"] });
  const byName = groupBy(paths, (path) => posix.basename(path).toLowerCase());

  /** The one file that shares the most folders with the end of this path, and at least `least` parts. */
  function findClosest(parts: string[], least: number): string | undefined {
    const candidates = byName.get(parts.at(-1)?.toLowerCase() ?? "") ?? [];
    const [best, next] = candidates
      .map((path) => ({ path, shared: countSharedEnd(path.split("/"), parts) }))
      .sort((a, b) => b.shared - a.shared);
    return best && best.shared >= least && best.shared !== next?.shared ? best.path : undefined;
  }

  function findFrameFile(frame: Frame): string | undefined {
    const { runtime, method, file } = frame;
    // Nearly every frame of a log ends here.
    if (runtime === "java" && file && !byName.has(file.toLowerCase())) return undefined;
    const owner = method
      .replace(/\.\.c?ctor$/, ".new")
      .split(".")
      .slice(0, -1);
    if (runtime === "java") {
      const parts = [...owner.slice(0, -1), file ?? `${owner.at(-1)?.split("$")[0]}.java`];
      return findClosest(parts, parts.length);
    }
    // A project may well have its own DBUtils.cs, so a library's frame needs the folder to agree too.
    const least = isLibrary(frame) ? 2 : 1;
    if (file && !file.startsWith("<")) return findClosest(file.split(/[\\/]/), least);
    const type = owner.findLast((name) => !name.startsWith("<"))?.split(/[+`]/)[0];
    return runtime === "dotnet" && least === 1 ? findClosest([`${type}.cs`], 1) : undefined;
  }

  return {
    findFile: (path) => findClosest(path.split(/[\\/]/), 1),
    findOwner: (frame) =>
      LAUNCHER.test(frame.method) ? { own: false } : { own: !isLibrary(frame), file: findFrameFile(frame) },
  };
}

function countSharedEnd(a: string[], b: string[]): number {
  let shared = 0;
  while (shared < a.length && a.at(-1 - shared)?.toLowerCase() === b.at(-1 - shared)?.toLowerCase()) shared++;
  return shared;
}
