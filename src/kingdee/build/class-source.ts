/** The file that declares a Java class, by its full or its simple name: `demo.A$B` is in "src/demo/A.java". */
export function findClassSource(name: string, files: string[]): string | undefined {
  const ending = `/${name.replace(/\$.*/, "").replaceAll(".", "/")}.java`;
  return files.find((path) => path.endsWith(ending));
}
