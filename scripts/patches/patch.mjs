/**
 * A Rolldown plugin that edits another package's files as they are bundled. `edits` has, for each file of the package,
 * a list of [pattern, replacement]. A pattern that no longer matches fails the build, so an upgrade cannot undo it unseen.
 */
export function patchPackage(packageName, edits) {
  return {
    name: `patch ${packageName}`,
    transform: {
      filter: { id: matchPackageFiles(packageName) },
      handler(original, id) {
        const file = id.replaceAll("\\", "/").split(`node_modules/${packageName}/`).at(-1);
        if (!edits[file]) return null;

        let code = original;
        for (const [pattern, replacement] of edits[file]) {
          const edited = code.replace(pattern, replacement);
          if (edited === code)
            throw new Error(`${packageName}/${file} no longer has ${pattern}. See scripts/patches/.`);
          code = edited;
        }
        return { code };
      },
    },
  };
}

/** Matches the path of any file in the package, with either kind of slash. */
export const matchPackageFiles = (packageName) => new RegExp(`node_modules/${packageName}/`.replaceAll("/", "[\\\\/]"));
