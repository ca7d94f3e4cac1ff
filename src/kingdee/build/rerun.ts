import { resolvePackageFile } from "../../core/package.ts";
import type { Evidence } from "../../core/profile.ts";
import { loadDialect } from "../../workspace/shell/judge.ts";
import type { SdkLanguage } from "../sdk/declaration.ts";
import type { BuildRequest } from "./plan.ts";

/** What `rebuild.ts` needs to know. It cannot read the user's settings, since the sandbox hides kcode's home. */
export interface RebuildOptions {
  language: SdkLanguage;
  target: string;
  sdk: string[];
}

/**
 * A command line that builds and tests the current folder again. The build tool's own line would not do: it could
 * deploy, and may exit 0 after a failing test.
 */
export async function describeRerun(request: BuildRequest, language: SdkLanguage): Promise<Evidence["rerun"]> {
  const { project, target, sdk, serverFolders } = request;
  const rebuild: RebuildOptions = {
    language,
    target,
    sdk: sdk.filter(({ belongsToProject }) => !belongsToProject).map(({ path }) => path),
  };
  const words = [
    process.execPath,
    resolvePackageFile("dist/lib/rebuild.js"),
    Buffer.from(JSON.stringify(rebuild)).toString("base64url"),
  ];
  const dialect = await loadDialect(project);
  const command = dialect.call(words.map((text) => ({ text, bare: false })));
  return command === undefined ? undefined : { command, discardWrites: serverFolders };
}
