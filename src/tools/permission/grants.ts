import { mkdir } from "node:fs/promises";
import { join } from "node:path";
import type { Project } from "../../core/project.ts";
import { readRecord, writeRecord } from "../../core/records.ts";
import { arr, lit, obj, type Static, str, union } from "../../core/schema.ts";

const GRANT = union([
  obj({ kind: lit("edits") }),
  /** Any command that takes this step, such as `mvn test`, whatever its arguments. */
  obj({ kind: lit("prefix"), words: arr(str(), { minItems: 1 }) }),
  /** Exactly this command line, where no prefix of it would be safe. */
  obj({ kind: lit("command"), command: str() }),
  obj({ kind: lit("external"), tool: str() }),
  /** Any command, inside the sandbox. */
  obj({ kind: lit("sandbox") }),
  /** Builds may download from this `host:port`. */
  obj({ kind: lit("host"), host: str() }),
  /** Any page of this host. */
  obj({ kind: lit("web"), host: str() }),
]);

/** A standing yes. */
export type Grant = Static<typeof GRANT>;

const FORMAT = { version: 1, schema: obj({ grants: arr(GRANT) }) };
const locateGrantsFile = ({ stateDir }: Project) => join(stateDir, "permissions.json");

/** The file is read each time, so that revoking in one kcode holds in all. */
export const readStoredGrants = async (project: Project): Promise<Grant[]> =>
  (await readRecord(locateGrantsFile(project), FORMAT))?.grants ?? [];

export async function changeStoredGrants(project: Project, change: (grants: Grant[]) => Grant[]): Promise<void> {
  await mkdir(project.stateDir, { recursive: true, mode: 0o700 });
  await writeRecord(locateGrantsFile(project), FORMAT, { grants: change(await readStoredGrants(project)) });
}

export const isSameGrant = (a: Grant, b: Grant): boolean => JSON.stringify(a) === JSON.stringify(b);
