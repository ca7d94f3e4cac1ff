// Tells the user's own frames from those of Kingdee and of libraries, and finds their files in the project.

import { posix } from "node:path";
import { groupBy } from "../../core/groups.ts";
import { joinPatterns } from "../../core/patterns.ts";
import { listFiles } from "../../workspace/ripgrep.ts";
import type { Frame } from "./frame.ts";

/** The Java packages of Kingdee, the runtime, the application servers, and the libraries that Cosmic or a build brings. */
const LIBRARY_PACKAGES = {
  "": `kd java javax jakarta jdk sun scala kotlin groovy junit worker oracle redis okhttp3 okio feign reactor dm lombok
    javassist weblogic`,
  "ch.": "qos",
  "cn.": "hutool",
  "net.": "sf bytebuddy",
  "io.": "netty grpc lettuce undertow micrometer",
  "com.": `kingdee apusic tongweb bes bea primeton cvicse inforsuite sap mchange p6spy highgo oceanbase sun oracle alibaba
    google fasterxml mysql microsoft zaxxer rabbitmq intellij netflix ibm kingbase8 caucho squareup aliyun baomidou`,
  "org.": `apache springframework eclipse gradle codehaus junit opentest4j testng mockito postgresql slf4j hibernate
    mybatis quartz redisson elasticsearch jboss glassfish wildfly xnio mortbay jvnet opengauss mariadb graalvm mozilla
    dom4j json yaml bouncycastle aspectj`,
};

/** Cosmic's monitor prints a request's steps like .NET frames, as in `at FormService.a_form.loadData()`. */
const LIBRARY_NAMESPACES = `Kingdee kd FormService System Microsoft Mono IronPython Newtonsoft Npgsql MySql log4net NLog
  NPOI RestSharp ServiceStack Castle Dapper NUnit Xunit DevExpress ASP CallSite`;

/** `matchNamespaces("io.", "netty grpc")` matches what starts with "io.netty." or "io.grpc.". */
const matchNamespaces = (parent: string, names: string) =>
  new RegExp(`^${parent.replace(".", "\\.")}(?:${names.split(/\s+/).join("|")})\\.`);

const GENERATED_PROXY = /\$Proxy\d|\$\$/;

/** A Java or .NET frame is judged by its method, and a Python frame by its file. */
const NOT_OWN = {
  java: joinPatterns([
    ...Object.entries(LIBRARY_PACKAGES).map(([parent, names]) => matchNamespaces(parent, names)),
    /^com\.huawei\.(?:open)?gauss\w*\./,
    GENERATED_PROXY,
  ]),
  dotnet: joinPatterns([matchNamespaces("", LIBRARY_NAMESPACES), /^Oracle\w*\./]),
  python: /[\\/](?:Lib|lib[\\/](?:iron)?python[\d.]*|site-packages)[\\/]/,
};

/** Kingdee's template starts the server from the project, so this lies under every error of the platform's start. */
const LAUNCHER = /\.cosmic\.debug\.(?:\w+\.)?(?:\w*Launcher|DebugApplication)\./;

interface Owner {
  /** The frame is neither Kingdee's nor a known library's. */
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

  /** The one file whose path ends most like this one. It must share at least `minShared` parts, and have no equal. */
  function findClosest(parts: string[], minShared: number): string | undefined {
    const candidates = byName.get(parts.at(-1)?.toLowerCase() ?? "") ?? [];
    const [best, next] = candidates
      .map((path) => ({ path, shared: countSharedEnd(path.split("/"), parts) }))
      .sort((a, b) => b.shared - a.shared);
    if (!best || best.shared < minShared || best.shared === next?.shared) return undefined;
    return best.path;
  }

  /** `demo.scm.Order$1.run(Order.java:5)` must be in a file whose path ends with demo/scm/Order.java. */
  function findJavaFile({ method, file }: Frame): string | undefined {
    // Nearly every frame of a log ends here.
    if (file && !byName.has(file.toLowerCase())) return undefined;
    const classPath = splitClassName(method);
    const outerClass = classPath.at(-1)?.split("$")[0];
    const parts = [...classPath.slice(0, -1), file ?? `${outerClass}.java`];
    return findClosest(parts, parts.length);
  }

  function findFrameFile(frame: Frame): string | undefined {
    const { runtime, method, file } = frame;
    if (runtime === "java") return findJavaFile(frame);

    // A project may well have its own DBUtils.cs, so a library's frame needs the folder to agree too.
    if (file && !file.startsWith("<")) return findClosest(file.split(/[\\/]/), isLibrary(frame) ? 2 : 1);
    if (runtime !== "dotnet" || isLibrary(frame)) return undefined;

    // With no debug symbols, a frame has no file. Its class is taken to be in a file of the same name.
    const declared = splitClassName(method).findLast((name) => !name.startsWith("<"));
    const outerClass = declared?.split(/[+`]/)[0];
    return findClosest([`${outerClass}.cs`], 1);
  }

  return {
    findFile: (path) => findClosest(path.split(/[\\/]/), 1),
    findOwner: (frame) =>
      LAUNCHER.test(frame.method) ? { own: false } : { own: !isLibrary(frame), file: findFrameFile(frame) },
  };
}

/** "a.B.run" and the .NET constructor "a.B..ctor" both give ["a", "B"]. */
const splitClassName = (method: string) =>
  method
    .replace(/\.\.c?ctor$/, ".new")
    .split(".")
    .slice(0, -1);

function countSharedEnd(a: string[], b: string[]): number {
  let shared = 0;
  while (shared < a.length && a.at(-1 - shared)?.toLowerCase() === b.at(-1 - shared)?.toLowerCase()) shared++;
  return shared;
}
