import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

/** A file that ships with kcode. Both src/core and dist/lib are two folders below the package's root. */
export const resolvePackageFile = (path: string): string => fileURLToPath(new URL(`../../${path}`, import.meta.url));

interface Manifest {
  version: string;
  devDependencies: Record<string, string>;
}

export const readPackageManifest = (): Manifest => JSON.parse(readFileSync(resolvePackageFile("package.json"), "utf8"));
