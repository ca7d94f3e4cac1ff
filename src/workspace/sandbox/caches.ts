import { existsSync, lstatSync, mkdirSync, symlinkSync } from "node:fs";
import { dirname, isAbsolute, join } from "node:path";
import type { Project } from "../../core/project.ts";
import { shellKind, WINDOWS } from "../platform.ts";
import { findHomes, readSettings } from "./credentials.ts";

/** A folder in which a build tool keeps what it has downloaded. No sandboxed command writes to the user's own. */
export interface Cache {
  name: string;
  /** The user's own folder. It may not exist. */
  folder: string;
  /** Where no overlay is possible, these variables send the tool to a private folder, and let it still read the user's. */
  redirect(privateFolder: string): Record<string, string>;
  /** The user's settings files that the tool would then miss, each under the path that it gets in the private folder. */
  settings?: Record<string, string>;
}

const NUGET_SETTINGS = ".nuget/NuGet/NuGet.Config";

export function listCaches(project: Project): Cache[] {
  const { env } = project;
  const { home, accountHome } = findHomes(project);
  const movedBy = (name: string, variable: string, usual: string): Cache => ({
    name,
    folder: env[variable] || join(home, usual),
    redirect: (to) => ({ [variable]: to }),
  });

  const maven = join(accountHome, ".m2");
  const customRepository = [accountHome, home].map(findLocalRepository).find(Boolean);
  // From version 3.9 on, Maven also reads the repository that is named as the "tail".
  const moveRepository = (to: string, from: string) => ({
    MAVEN_OPTS: `-Dmaven.repo.local=${to} -Dmaven.repo.local.tail=${from}`,
  });
  const customRepositoryCaches: Cache[] = [];
  if (customRepository) {
    const redirect = (to: string) => moveRepository(to, customRepository);
    customRepositoryCaches.push({ name: "maven-repository", folder: customRepository, redirect });
  }

  const gradle = env.GRADLE_USER_HOME || join(accountHome, ".gradle");
  const nuget = env.NUGET_PACKAGES || join(home, ".nuget", "packages");
  return [
    movedBy("npm", "npm_config_cache", ".npm"),
    // pip, uv, Yarn, Go's builds and many more.
    movedBy("xdg", "XDG_CACHE_HOME", ".cache"),
    {
      name: "pnpm",
      folder: join(env.PNPM_HOME || join(home, ".local", "share", "pnpm"), "store"),
      // Not npm_config_store_dir, of which npm would warn at every command.
      redirect: (to) => ({ PNPM_HOME: to }),
    },
    movedBy("cargo", "CARGO_HOME", ".cargo"),
    movedBy("go", "GOMODCACHE", "go/pkg/mod"),
    movedBy("nuget-http", "NUGET_HTTP_CACHE_PATH", ".local/share/NuGet"),
    {
      // PowerShell does not start without it. The variable moves other programs' data too, so it is set only if need be.
      name: "powershell",
      folder: join(env.XDG_DATA_HOME || join(home, ".local", "share"), "powershell"),
      redirect: (to) => ({ ...(shellKind(project) === "powershell" && { XDG_DATA_HOME: to }) }),
    },
    {
      name: "maven",
      folder: maven,
      redirect: (to) => ({
        MAVEN_USER_HOME: to,
        ...(!customRepository && moveRepository(join(to, "repository"), join(maven, "repository"))),
      }),
    },
    ...customRepositoryCaches,
    {
      name: "gradle",
      folder: gradle,
      redirect: (to) => ({ GRADLE_USER_HOME: to, ...ifThere("GRADLE_RO_DEP_CACHE", join(gradle, "caches")) }),
      settings: Object.fromEntries(
        ["gradle.properties", "init.gradle", "init.d"].map((name) => [name, join(gradle, name)]),
      ),
    },
    {
      name: "nuget",
      folder: nuget,
      redirect: (to) => ({ NUGET_PACKAGES: to, ...ifThere("NUGET_FALLBACK_PACKAGES", nuget) }),
    },
    {
      name: "dotnet",
      folder: join(env.DOTNET_CLI_HOME || home, ".dotnet"),
      redirect: (to) => ({ DOTNET_CLI_HOME: to }),
      settings: { [NUGET_SETTINGS]: join(home, NUGET_SETTINGS) },
    },
  ];
}

/** Gives the variables that send each tool to its own folder below `folder`. */
export function redirectCaches(caches: readonly Cache[], folder: string): Record<string, string>[] {
  for (const { name, settings = {} } of caches) {
    for (const [place, original] of Object.entries(settings)) {
      const link = join(folder, name, place);
      // Through a link, the sandbox's rules for the original still hold. Windows makes none without a privilege.
      if (WINDOWS || !existsSync(original) || lstatSync(link, { throwIfNoEntry: false })) continue;
      mkdirSync(dirname(link), { recursive: true });
      symlinkSync(original, link);
    }
  }
  return caches.map((cache) => cache.redirect(join(folder, cache.name)));
}

/** The folder that the user's settings.xml names instead of `~/.m2/repository`. */
function findLocalRepository(home: string): string | undefined {
  const text = readSettings(join(home, ".m2", "settings.xml"))?.text.replace(/<!--.*?-->/gs, "") ?? "";
  const folder = /<localRepository>([^<]+)</
    .exec(text)?.[1]
    ?.trim()
    .replace(/^\$\{user\.home\}/, () => home);
  return folder && isAbsolute(folder) ? folder : undefined;
}

/** NuGet fails on a fallback folder that is missing. */
const ifThere = (variable: string, folder: string) => (existsSync(folder) ? { [variable]: folder } : {});

/** Where a project's sandboxed commands keep what they download, from one start to the next. */
export const locatePrivateCaches = ({ stateDir }: Project): string => join(stateDir, "sandbox", "caches");
