// Writes assets/dotnet/types.txt: the names of the .NET Framework's types in the namespaces that plugins use, one
// namespace a line. kd_check needs them to tell a type of .NET from one that does not exist.
// Usage: npx tsx scripts/dotnet-types.ts FOLDER, where FOLDER has the reference assemblies of .NET Framework 4.8.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { listAssembly } from "../src/kingdee/sdk/dotnet/library.ts";

/** The namespaces below System that are listed. So are System itself, and all of System.Collections. */
const WANTED =
  `ComponentModel ComponentModel.DataAnnotations Configuration Data Data.Common Data.SqlClient Data.SqlTypes
  Diagnostics Drawing Dynamic Globalization IO IO.Compression Linq Linq.Expressions Net Net.Http Net.Http.Headers
  Net.Mail Net.Security Net.Sockets Reflection Runtime.CompilerServices Runtime.InteropServices Runtime.Serialization
  Runtime.Serialization.Json Security Security.Cryptography Security.Cryptography.X509Certificates Text
  Text.RegularExpressions Threading Threading.Tasks Timers Transactions Web Web.Script.Serialization Xml Xml.Linq
  Xml.Serialization`
    .split(/\s+/)
    .map((name) => `System.${name}`);

const isWanted = (namespace: string) =>
  WANTED.includes(namespace) || /^System(?:\.Collections(?:\.\w+)?)?$/.test(namespace);

/** "System.Collections.Generic.List`1" gives its namespace and "List". */
const TYPE_ID = /^(.*)\.(\w+)(?:`\d+)?$/;

const [folder = "."] = process.argv.slice(2);
const namespaces = new Map<string, Set<string>>();
for (const file of readdirSync(folder).filter((name) => /^(?:mscorlib|System|WindowsBase).*\.dll$/.test(name))) {
  for (const id of listAssembly(readFileSync(join(folder, file))).types) {
    const [, namespace = "", name = ""] = TYPE_ID.exec(id) ?? [];
    if (isWanted(namespace)) namespaces.set(namespace, (namespaces.get(namespace) ?? new Set()).add(name));
  }
}
const rows = [...namespaces].map(([namespace, names]) => [namespace, ...[...names].sort()].join(" "));
writeFileSync(new URL("../assets/dotnet/types.txt", import.meta.url), `${rows.sort().join("\n")}\n`);
