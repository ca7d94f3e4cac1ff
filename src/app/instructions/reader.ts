import { existsSync, realpathSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import type { Emit } from "../../core/events.ts";
import { toFailure } from "../../core/failure.ts";
import type { Phrase } from "../../core/language.ts";
import { expandHome, isInside, isSecretsFile, toProjectPath } from "../../core/paths.ts";
import type { Project } from "../../core/project.ts";
import { getClaudeFolder, listFoldersFromRoot, listOpencodeFolders, type SetupFile } from "../../core/setup/files.ts";
import { findRulesInForce } from "../../core/setup/in-force.ts";
import { EXTERNAL_DIRECTORY } from "../../core/setup/rules.ts";
import { isWithheldByRule } from "../../core/setup/withheld.ts";
import { readText } from "../../core/text.ts";
import { isPrivate } from "../../workspace/locate.ts";
import { isForeignShare } from "../../workspace/platform.ts";
import { isUnconfirmedControl } from "../../workspace/sandbox/watch-records.ts";
import { parseInstructions } from "./markdown.ts";
import { m } from "./messages.ts";

export interface InstructionFile {
  /** Relative to the project where it lies in the checkout, and otherwise whole. */
  name: string;
  /** Masked. */
  text: string;
}

type Owner = SetupFile["owner"];

const INSTRUCTION_FILE_NAMES = ["AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"];
const MAX_FILE_BYTES = 256 * 1024;
const MAX_TOTAL_CHARS = 1024 * 1024;
/** As in Claude Code. */
const MAX_IMPORT_HOPS = 4;

/** Finds and reads the instructions for one context, each file once. One that cannot be used is reported and left out. */
export class InstructionReader {
  /** All that has been read, in order. */
  readonly files: InstructionFile[] = [];
  /** Every path that the instructions import, whether or not there is a file. */
  readonly imports = new Set<string>();
  readonly #project: Project;
  readonly #emit: Emit;
  readonly #folders: string[];
  readonly #root: string;
  /** Folders that were looked in, and the real paths of files that were read. */
  readonly #seen = new Set<string>();
  /** Rules for certain files, which wait until the model works on one. */
  readonly #pathRules = new Set<{ isFor(path: string): boolean; add(): Promise<void> }>();

  /** The texts that have been read, each after the name of its folder. */
  readonly #texts = new Set<string>();
  #totalLength = 0;

  constructor(project: Project, emit: Emit) {
    this.#project = project;
    this.#emit = emit;
    this.#folders = listFoldersFromRoot(project.dir);
    this.#root = this.#folders[0] ?? project.dir;
  }

  /** The user's own, then each folder's from the checkout's root down to the project, then those that OpenCode lists. */
  async readAtStart(): Promise<InstructionFile[]> {
    const { dir, home, env, setup } = this.#project;
    const claude = getClaudeFolder(env);
    const own = [
      ...listOpencodeFolders(env).map((folder) => join(folder, "AGENTS.md")),
      join(claude, "CLAUDE.md"),
      join(home, "AGENTS.md"),
      join(home, "CLAUDE.md"),
    ];
    for (const path of own) await this.#readFile(path, "user");
    await this.#readRules(join(claude, "rules"), dir, "user");
    for (const folder of this.#folders) await this.#readFolder(folder);
    for (const { pattern, file } of setup?.instructions ?? []) {
      await this.#warnOnError(async () => {
        const paths = await (await import("./patterns.ts")).findListedFiles(file.base, pattern);
        for (const path of paths) await this.#readImport(path, file.owner, 1);
      });
    }
    return [...this.files];
  }

  /** What is new for work on a file or folder: the instructions of the folders down to it, and the rules that match it. */
  async readFor(path: string): Promise<InstructionFile[]> {
    const { dir } = this.#project;
    const known = this.files.length;
    const route = isInside(dir, path) ? toProjectPath(dir, path).split("/") : [];
    let folder = dir;
    for (const name of route) {
      // A dependency's instructions are for those who develop it.
      if (name === "node_modules" || name === "site-packages") break;
      folder = join(folder, name);
      await this.#readFolder(folder);
    }

    for (const rule of this.#pathRules) {
      if (!rule.isFor(path)) continue;
      this.#pathRules.delete(rule);
      await rule.add();
    }
    return this.files.slice(known);
  }

  async #readFolder(folder: string): Promise<void> {
    if (this.#seen.has(`${folder}/`)) return;
    this.#seen.add(`${folder}/`);
    for (const name of INSTRUCTION_FILE_NAMES) await this.#readFile(join(folder, name), "project");
    await this.#readRules(join(folder, ".claude/rules"), folder, "project");
  }

  async #readRules(folder: string, base: string, owner: Owner): Promise<void> {
    if (!existsSync(folder)) return;
    await this.#warnOnError(async () => {
      if (!this.#mayReach(realpathSync.native(folder), owner)) return this.#warn(m.linksOut(folder));
      const { listRuleFiles, parseRuleFile } = await import("./patterns.ts");
      for (const path of await listRuleFiles(folder)) {
        const source = await this.#open(path, owner);
        if (source === undefined) continue;
        const { body, isFor } = await parseRuleFile(source, base);
        const add = () => this.#add(path, body, owner, 0);
        if (isFor) this.#pathRules.add({ isFor, add });
        else await add();
      }
    });
  }

  async #readFile(path: string, owner: Owner, hops = 0): Promise<void> {
    const source = await this.#open(path, owner);
    if (source !== undefined) await this.#add(path, source, owner, hops);
  }

  /** An import gets only what `read` would give without asking. A path that names no file was only a word. */
  async #readImport(path: string, importer: Owner, hops: number): Promise<void> {
    // A file of the checkout is the project's, whoever names it, and so are its links and its own imports.
    const owner = isInside(this.#root, path) ? "project" : importer;
    if (!this.#isWithheld(path)) this.imports.add(path);
    if (isForeignShare(this.#project.dir, path) || !existsSync(path) || !statSync(path).isFile()) return;

    const real = realpathSync.native(path);
    if (this.#seen.has(real)) return;
    if (this.#isWithheld(path) || this.#isWithheld(real)) return this.#warn(m.withheld(path));
    if (!this.#mayReach(real, owner)) return this.#warn(m.outside(path));
    await this.#readFile(path, owner, hops);
  }

  async #open(path: string, owner: Owner): Promise<string | undefined> {
    if (!existsSync(path) || isUnconfirmedControl(this.#project, path)) return undefined;
    return this.#warnOnError(async () => {
      const real = realpathSync.native(path);
      if (this.#seen.has(real)) return undefined;
      this.#seen.add(real);

      const refusal = owner === "project" ? this.#findRefusal(path, real) : undefined;
      if (refusal) {
        this.#warn(refusal);
        return undefined;
      }
      return (await readText(real, MAX_FILE_BYTES)).text.replaceAll("\r\n", "\n");
    });
  }

  /** Why a file of the project may not be read, if there is a reason. */
  #findRefusal(path: string, real: string): Phrase | undefined {
    if (this.#isDeniedByName(real)) return m.denied(path);
    const isLink = real !== path;
    if (isLink && (!this.#mayReach(real, "project") || this.#isWithheld(real))) return m.linksOut(path);
    return undefined;
  }

  async #add(path: string, source: string, owner: Owner, hops: number): Promise<void> {
    const { dir, redactor } = this.#project;
    const { text: plain, imports } = parseInstructions(source);
    const text = redactor.mask(plain, path);
    const name = isInside(this.#root, path) ? toProjectPath(dir, path) : path;
    if (this.#totalLength + text.length > MAX_TOTAL_CHARS) return this.#warn(m.tooMuch(path));

    // CLAUDE.md is often a copy of the AGENTS.md beside it.
    const textInFolder = `${dirname(name)}\0${text}`;
    if (text && !this.#texts.has(textInFolder)) {
      this.#texts.add(textInFolder);
      this.#totalLength += text.length;
      this.files.push({ name, text });
    }

    if (hops >= MAX_IMPORT_HOPS) return;
    for (const imported of imports) {
      await this.#readImport(resolve(dirname(path), expandHome(imported)), owner, hops + 1);
    }
  }

  /** A rule that only switches the `read` tool off is not about instructions. */
  #isDeniedByName(path: string): boolean {
    const rule = findRulesInForce(this.#project)?.decide("read", path);
    return rule?.action === "deny" && rule.covers !== undefined;
  }

  #isWithheld(path: string): boolean {
    const outer = isInside(this.#root, path)
      ? undefined
      : findRulesInForce(this.#project)?.decide(EXTERNAL_DIRECTORY, path);
    return isSecretsFile(path) || isWithheldByRule(this.#project, path) || outer?.action === "deny";
  }

  /** The user's own files may name any other. A project's stay in its checkout and in `readRoots`. */
  #mayReach(real: string, owner: Owner): boolean {
    const { dir, settings } = this.#project;
    if (owner === "user" || (isInside(this.#root, real) && !isPrivate(this.#project, real))) return true;
    const roots = (settings.readRoots ?? []).map((root) => resolve(dir, expandHome(root)));
    return roots.some((root) => existsSync(root) && isInside(realpathSync.native(root), real));
  }

  #warnOnError<T>(work: () => Promise<T>): Promise<T | undefined> {
    return work().catch((error) => {
      this.#warn(toFailure(error).text);
      return undefined;
    });
  }

  #warn(message: Phrase): void {
    this.#emit({ type: "notice", level: "warning", message });
  }
}
