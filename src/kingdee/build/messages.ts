import { joinPhrases, type Phrase, say } from "../../core/language.ts";

export const m = {
  dryRun: say("预览，未执行任何构建：", "Dry run; nothing was built:"),
  passed: say("构建通过。", "The build passed."),
  failed: (errors: number) =>
    say(
      `构建失败${errors ? `，${errors} 个错误` : ""}。`,
      `The build failed${errors ? ` with ${errors} error${errors > 1 ? "s" : ""}` : ""}.`,
    ),
  cancelled: say("构建已取消。", "The build was cancelled."),
  tests: (run: number, failed: number, skipped: number) =>
    say(
      `测试 ${run} 个，失败 ${failed} 个，跳过 ${skipped} 个。`,
      `Tests: ${run}, of which ${failed} failed and ${skipped} were skipped.`,
    ),
  noTests: say("没有运行任何测试。", "No tests ran."),
  testFailed: (name: string, why: string) => say(`测试 ${name} 失败：${why}`, `The test ${name} failed: ${why}`),
  more: (count: number) => say(`另有 ${count} 条未列出。`, `${count} more are not shown.`),
  tail: say("输出的最后几行：", "The end of the output:"),
  compilesNothing: say(
    "这些任务不编译任何代码，不能作为构建证据。",
    "These tasks compile nothing, so they are no evidence of a build.",
  ),
  building: (project: string, number: number, total: number) =>
    say(`正在构建 ${project}（${number}/${total}）`, `Building ${project} (${number} of ${total})`),
  testing: (project: string) => say(`正在运行 ${project} 的测试`, `Running the tests of ${project}`),
  noTestRunner: (project: string) =>
    say(
      `${project} 的测试没有运行：需要 Visual Studio 或 .NET SDK。`,
      `The tests of ${project} were not run: that takes Visual Studio or the .NET SDK.`,
    ),
  noTestsFound: (project: string) =>
    say(
      `在 ${project} 中没有发现测试。请加入测试框架的适配器包，例如 NUnit3TestAdapter。`,
      `No tests were found in ${project}. Add its framework's adapter package, such as NUnit3TestAdapter.`,
    ),

  neverDeploys: (task: string) =>
    say(
      `${task} 会部署或发布，kd_build 从不这样做。请改用 build 或 package，部署由你自己执行。`,
      `${task} deploys or publishes, which kd_build never does. Use build or package, and deploy it yourself.`,
    ),
  skippedTask: (task: string, what: string) =>
    say(
      `已跳过 ${task}：它可能部署${what && `（${what}）`}。`,
      `Skipped ${task}, which could deploy${what && ` (${what})`}.`,
    ),
  trimmedTask: (task: string, why: string) =>
    say(`${task} 的一个 doFirst/doLast 块被中止：${why}`, `A doFirst or doLast block of ${task} was cut short: ${why}`),
  skippedBlock: (task: string) =>
    say(
      `已跳过 ${task} 中复制文件或启动程序的 doFirst/doLast 块。如果构建需要它，请改写为 Copy 任务，或声明了 outputs 的 Exec 任务。`,
      `Skipped a doFirst or doLast block of ${task} that copies files or starts a program. If the build needs it, make it a Copy task, or an Exec task that declares its outputs.`,
    ),
  redirectedTask: (task: string, folder: string) =>
    say(`${task} 的产物已改放到 build/libs，而不是 ${folder}。`, `${task} wrote to build/libs instead of ${folder}.`),
  pomDeploys: (place: string) =>
    say(
      `${place} 在测试结束前就可能写到项目之外，因此未构建。请把这一步绑定到 package 或更晚的阶段，或移入 profile。`,
      `${place} may write outside the project before the tests end, so nothing was built. Bind that step to package or later, or move it to a profile.`,
    ),
  stoppedEarly: (phase: string, place: string) =>
    say(
      `只构建到 ${phase} 阶段：之后 ${place} 可能写到项目之外。`,
      `Built only up to ${phase}: after it, ${place} may write outside the project.`,
    ),
  outputGoesTo: (folder: string) =>
    say(`产物写入 ${folder}，不使用项目的 OutputPath。`, `Output goes to ${folder}, not to the project's OutputPath.`),
  skippedTargets: (project: string, steps: string) =>
    say(`${project}：已跳过可能部署的 ${steps}。`, `${project}: skipped ${steps}, which could deploy.`),
  reclaims: (project: string, property: string) =>
    say(
      `${project} 的 TreatAsLocalProperty 含有 ${property}，无法阻止它部署，因此未构建。请从中去掉 ${property}。`,
      `${project} lists ${property} in TreatAsLocalProperty, so nothing could keep it from deploying, and it was not built. Take ${property} out of that list.`,
    ),
  runsWhenReferenced: (project: string, target: string) =>
    say(
      `${project} 的 ${target} 可能部署，而且其他项目引用它时就会运行，无法跳过，因此未构建。请把它改为 BeforeTargets="Build" 或 AfterTargets="Build"。`,
      `${target} of ${project} could deploy, and runs whenever another project refers to it, so it cannot be skipped and nothing was built. Hook it to Build instead, with BeforeTargets or AfterTargets.`,
    ),
  notBuilt: (project: string) =>
    say(
      `${project} 没有被编译：它的构建依赖被跳过的 target。请把启动程序或复制文件的步骤移到单独的 target 中。`,
      `${project} was not compiled, since its build needs a target that was skipped. Move the steps that start a program or copy files to a target of their own.`,
    ),
  deployed: (files: string) =>
    say(
      `构建期间服务器目录中的文件发生了变化：${files}。请检查服务器，并从构建脚本中去掉写入它们的步骤。`,
      `Files in the server's folders changed during the build: ${files}. Check the server, and take the step that writes them out of the build script.`,
    ),
  backedUp: (folder: string) =>
    say(
      `被替换的二开文件在构建前的版本保存在 ${folder}。`,
      `The earlier versions of your own files are kept in ${folder}.`,
    ),

  noJavaBuild: say(
    "没有找到 build.gradle、settings.gradle 或 pom.xml。请在项目根目录运行。",
    "There is no build.gradle, settings.gradle or pom.xml here. Run it in the project's root.",
  ),
  noProjects: say(
    "没有找到 .csproj。请在项目根目录运行；IronPython 脚本不需要构建。",
    "There is no .csproj here. Run it in the project's root; IronPython scripts need no build.",
  ),
  severalBuilds: (folders: string) =>
    say(
      `这里有多个独立的构建：${folders}。请在其中一个目录启动 kcode。`,
      `There are several separate builds here: ${folders}. Start kcode in one of them.`,
    ),
  notATask: (word: string) =>
    say(
      `${word} 不是 Gradle 任务或模块。target 只接受 build、:module:test 这样的名称，不接受选项。`,
      `${word} is no Gradle task or module. target takes names such as build or :module:test, and no options.`,
    ),
  noModule: (name: string, known: string) =>
    say(`settings.gradle 中没有模块 ${name}。可用：${known}`, `settings.gradle has no module ${name}. Try: ${known}`),
  notAPhase: (word: string, phases: string) =>
    say(
      `${word} 不是模块目录，也不是可用的 Maven 阶段：${phases}`,
      `${word} is neither a module's folder nor one of these Maven phases: ${phases}`,
    ),
  notAProject: (target: string, known: string) =>
    say(
      `${target} 不是本项目中的 .sln 或 .csproj。可用：${known}`,
      `${target} is no .sln or .csproj of this project. Try: ${known}`,
    ),
  outsideProject: (target: string) =>
    say(
      `${target} 在项目之外。请指定项目内的 .sln 或 .csproj。`,
      `${target} is outside the project. Name a .sln or .csproj inside it.`,
    ),
  noSuchProject: (path: string, from: string) =>
    say(
      `${from} 引用的 ${path} 不存在。请修正引用，或用 target= 指定一个项目。`,
      `${from} names ${path}, which is not there. Mend the reference, or name one project with target=.`,
    ),

  notCompiled: (path: string) => say(`没有任何项目编译新文件 ${path}。`, `No project compiles the new file ${path}.`),
  newNotCompiled: (advice: Phrase) =>
    joinPhrases([say("没有任何项目编译这个新文件。", "No project compiles this new file."), advice], " "),
  oldNotCompiled: say("没有任何项目编译这个文件。", "No project compiles this file."),
  addCompileItem: (source: string, project: string) =>
    say(
      `请在 ${project} 中加入 <Compile Include="${source}" />。`,
      `Add <Compile Include="${source}" /> to ${project}.`,
    ),
  mendProject: say(
    "修正项目文件，以便确认新文件会被编译。",
    "Mend the project file, so that it shows whether the new files are compiled.",
  ),

  mustDownload: (hosts: string[]) =>
    say(
      `构建需要连接 ${hosts.join("、")}，但没有得到允许。请在询问时同意，或在 kcode.jsonc 中加入 "sandbox": { "domains": ${JSON.stringify(hosts)} }。`,
      `The build needs to reach ${hosts.join(", ")}, which was not allowed. Say yes when asked, or put "sandbox": { "domains": ${JSON.stringify(hosts)} } in kcode.jsonc.`,
    ),
  buildOutside: say(
    "如果构建确实需要，可加上 outside=true 在沙箱外构建，这需要用户同意。",
    "If the build needs that, outside=true builds outside the sandbox, with the user's yes.",
  ),
  noGradle: say(
    "没有找到 Gradle。请加入 Gradle wrapper，或安装 Gradle 并加入 PATH。",
    "Gradle was not found. Add the Gradle wrapper, or install Gradle and put it on PATH.",
  ),
  noMaven: say(
    "没有找到 Maven。请安装 Maven 并把 mvn 加入 PATH。",
    "Maven was not found. Install it and put mvn on PATH.",
  ),
  noMsbuild: say(
    "没有找到 MSBuild。请安装 Visual Studio 或其 Build Tools；在 Linux 和 macOS 上请安装 Mono。",
    "MSBuild was not found. Install Visual Studio or its Build Tools; on Linux and macOS, Mono.",
  ),
  noDotnet: say(
    "这个项目需要 .NET SDK 或 Visual Studio，但都没有找到。请安装其中之一。",
    "This project needs the .NET SDK or Visual Studio, and neither was found. Install one.",
  ),
  noJdk: say(
    "没有可用的 JDK。请安装 JDK 并设置 JAVA_HOME。",
    "There is no JDK to build with. Install one and set JAVA_HOME.",
  ),
  wrongJdk: say(
    "没有适合这个构建的 JDK 版本。请安装它并让 JAVA_HOME 指向它。",
    "The JDK that this build needs is not there. Install it and point JAVA_HOME at it.",
  ),
  noDistribution: say(
    "wrapper 无法获取 Gradle。请检查网络和 gradle-wrapper.properties 中的 distributionUrl。",
    "The wrapper could not get Gradle. Check the network, and distributionUrl in gradle-wrapper.properties.",
  ),
  noMavenPlugin: say(
    "Maven 无法获取它自己的插件。请检查网络和 settings.xml 中的镜像。",
    "Maven could not get its own plugins. Check the network, and the mirror in settings.xml.",
  ),
  noFramework: say(
    "没有安装项目所需的 .NET 版本。请安装它的 Developer Pack 或 SDK。",
    "The version of .NET that the project targets is not installed. Install its Developer Pack or SDK.",
  ),
  gradleLacksSdk: say(
    "Gradle 不知道 SDK 在哪里。请设置 COSMIC_HOME，或 gradle.properties 中的 systemProp.cosmic_home。",
    "Gradle does not know where the SDK is. Set COSMIC_HOME, or systemProp.cosmic_home in gradle.properties.",
  ),
  needsSdk: {
    java: say(
      "构建需要苍穹 SDK，但没有找到。请安装它，并设置 COSMIC_HOME 或 gradle.properties 中的 systemProp.cosmic_home。",
      "The build needs the Cosmic SDK, which was not found. Install it, and set COSMIC_HOME or systemProp.cosmic_home in gradle.properties.",
    ),
    csharp: say(
      "构建需要金蝶的 DLL，但没有找到。请让 HintPath 或设置项 kingdee.sdk 指向 K3Cloud\\WebSite\\bin。",
      "The build needs Kingdee's DLLs, which were not found. Point the HintPaths or the kingdee.sdk setting at K3Cloud\\WebSite\\bin.",
    ),
  },
};
