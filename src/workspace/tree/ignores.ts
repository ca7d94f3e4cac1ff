import ignore, { type Ignore } from "ignore";

/** Lines of gitignore syntax, by the folder that they are in: "" or "src/main/". Deeper and later ones win. */
export type IgnoreRules = Record<string, string[]>;

/** Takes a path in the project; a folder's ends with a slash. */
export type Ignores = (path: string) => boolean;

/** The folders of version control and of kcode, and kcode's drafts. No rule can make them count. */
const NEVER_COUNTED = /(?:^|\/)\.(?:git|svn|hg|kcode)\/$|\.kcode-tmp$/;

/** `rules` may gain folders while a walk goes down. Only a path whose own folder counts may be asked about. */
export function compileIgnores(rules: IgnoreRules): Ignores {
  const matchers = new Map<string, Ignore>();
  const findMatcher = (folder: string, patterns: string[]) => {
    const matcher = matchers.get(folder) ?? ignore({ ignorecase: process.platform !== "linux" }).add(patterns);
    matchers.set(folder, matcher);
    return matcher;
  };

  return (path) => {
    if (NEVER_COUNTED.test(path)) return true;

    // The nearest folder with a matching rule decides. For "a/b/c.txt" the order is "a/b/", "a/" and "".
    for (let cut = path.length; cut > 0; ) {
      cut = cut > 1 ? path.lastIndexOf("/", cut - 2) + 1 : 0;
      const [folder, rest] = [path.slice(0, cut), path.slice(cut)];
      const patterns = rules[folder];
      if (!patterns || !ignore.isPathValid(rest)) continue;
      const { ignored, unignored } = findMatcher(folder, patterns).test(rest);
      if (ignored || unignored) return ignored;
    }
    return false;
  };
}
