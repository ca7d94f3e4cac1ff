// Keeps two costs of the ACP SDK out of each start of `kcode acp`.
import { patchPackage } from "./patch.mjs";

export const leanAcp = patchPackage("@agentclientprotocol/sdk", {
  // The SDK waits for the next task with a MessageChannel, whose first message loads all of Node's own fetch.
  // This makes it take the way that it has for runtimes without one, which is setImmediate.
  "dist/core/jsonrpc.js": [[/typeof MessageChannel !== "function"/, "true"]],

  // It builds two hundred schemas as it loads, and a session needs few. Each becomes a function that builds it once:
  // `export const zA = z.array(zB);` becomes `let built_zA; export const zA = () => (built_zA ??= z.array(zB()));`.
  "dist/v1/schema/zod.gen.js": [
    [/(?<!export const )\bz[A-Z]\w*/g, "$&()"],
    [/^export const (\w+) =(.*?);$/gms, "let built_$1; export const $1 = () => (built_$1 ??= $2);"],
  ],
  "dist/v1/stable/bindings.js": [[/\bvalidate\.z[A-Z]\w*/g, "({ parse: (params) => $&().parse(params) })"]],
  "dist/v1/schema/guards.gen.js": [[/\bvalidate\.z[A-Z]\w*/g, "$&()"]],
});
