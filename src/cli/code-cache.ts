import { hash } from "node:crypto";
import { accessSync, constants, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import Module, { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";
import { Script } from "node:vm";

/** The private part of Node's CommonJS modules that runs a file's source. */
interface CommonJsModule {
  exports: unknown;
  _compile(source: string, file: string, ...rest: unknown[]): unknown;
}

const DIGEST_BYTES = 20;
const computeDigest = (code: Buffer) => hash("sha1", code, "buffer");

/**
 * Keeps the bundle's compiled code between starts. Node's own cache is taken before a module runs, so it lacks the
 * functions that are then called, and Node 20 has none. This one is taken at exit.
 * It lies beside the bundle, so only who can change the code can change the cache, and an upgrade removes it.
 */
export function cacheCompiledCode(bundle: string): void {
  const prototype = Module.prototype as unknown as CommonJsModule;
  const compile = prototype._compile;
  const loaded: { path: string; script: Script; cachedBytes: number }[] = [];
  let hasLoadedUncachedFile = false;

  prototype._compile = function (source, file, ...rest) {
    if (dirname(file) !== bundle) return compile.call(this, source, file, ...rest);
    const path = join(bundle, "../compiled", `${process.versions.node}-${process.arch}-${basename(file, ".js")}`);
    const cachedData = ignoreFailure(() => readCache(path));
    const script = new Script(Module.wrap(source), { filename: file, cachedData });

    const cachedBytes = cachedData && !script.cachedDataRejected ? cachedData.length : 0;
    loaded.push({ path, script, cachedBytes });
    hasLoadedUncachedFile ||= !cachedData;
    return script.runInThisContext().call(this.exports, this.exports, createRequire(file), this, file, bundle);
  };

  process.on("exit", () => {
    // A start that needs a new file also calls new functions in the others, as the first turn after `--version` does.
    for (const { path, script, cachedBytes } of loaded) {
      if (hasLoadedUncachedFile || cachedBytes === 0) ignoreFailure(() => storeIfLarger(path, script, cachedBytes));
    }
  });
}

/** V8 trusts the bytes that it is given, so a damaged or half-written file must be found first. */
function readCache(path: string): Buffer | undefined {
  const stored = readFileSync(path);
  const code = stored.subarray(DIGEST_BYTES);
  return computeDigest(code).equals(stored.subarray(0, DIGEST_BYTES)) ? code : undefined;
}

function storeIfLarger(path: string, script: Script, cachedBytes: number): void {
  mkdirSync(dirname(path), { recursive: true });
  accessSync(dirname(path), constants.W_OK);
  const code = script.createCachedData();
  if (code.length > cachedBytes) writeFileSync(path, Buffer.concat([computeDigest(code), code]));
}

/** A cache that cannot be read or written only costs time. */
function ignoreFailure<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}
