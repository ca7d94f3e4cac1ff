/** The file that declares a Java class, by its full or its simple name. */
export function findClassSource(name: string, files: string[]): string | undefined {
  const ending = `/${name.replace(/\$.*/, "").replaceAll(".", "/")}.java`;
  return files.find((path) => path.endsWith(ending));
}
