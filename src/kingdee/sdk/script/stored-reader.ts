import type { Database } from "../../../store/database.ts";
import { IN_JSON_LIST, selectRows } from "../catalog.ts";
import type { Declaration } from "../declaration.ts";
import type { TypeReader } from "../library-reader.ts";

const IN_FILE = "declarations WHERE file = (SELECT id FROM files WHERE path = ?)";

/** Declarations are read back from the index, since their own file would have to be scanned whole for each type. */
export function openStoredReader(database: Database): TypeReader {
  const idsByPath = new Map<string, string[]>();

  return (path, wanted) => {
    const ids = idsByPath.get(path) ?? selectRows<[string]>(database, "id", IN_FILE, path).flat();
    idsByPath.set(path, ids);

    const wantedIds = JSON.stringify(ids.filter(wanted));
    const rows = selectRows<[string]>(database, "body", `${IN_FILE} AND id ${IN_JSON_LIST}`, path, wantedIds);
    return rows.map(([body]) => ({ ...(JSON.parse(body) as Declaration), source: path }));
  };
}
