// Reads what the user types around a requirement or a subcommand.

import { Failure } from "../../core/failure.ts";
import { toProjectPath } from "../../core/paths.ts";
import type { Mode, Profile } from "../../core/profile.ts";
import type { WorkflowContext } from "../run/context.ts";
import { findProfile, listProfiles } from "../run/products.ts";
import { m } from "./messages.ts";

export interface StartOptions {
  product?: Profile;
  version?: string;
  mode?: Mode;
  text: string;
}

/** A product, a mode and their flags may come before the requirement, in any order. */
export function parseStartOptions(context: WorkflowContext, args: string): StartOptions {
  const options: StartOptions = { text: args };
  for (;;) {
    const taken = options.text.match(/^--\w/) ? takeFlag(context, options) : takeWord(context, options);
    if (!taken) return options;
    options.text = options.text.slice(taken.length);
  }
}

/** Sets the option for "--mode quick" or "--version=V6.0" at the start of the text, and gives what it read. */
function takeFlag(context: WorkflowContext, options: StartOptions): string {
  const [taken, flag, value = ""] = options.text.match(/^--(product|version|mode)(?:[\s=]+(\S+)|$)\s*/) ?? [];
  if (!taken) throw new Failure("invalid_call", m.badFlag(options.text.split(/\s/, 1).join("")));

  if (flag === "product") options.product = requireProduct(context, value);
  else if (flag === "version" && value) options.version = value;
  else if (flag === "mode" && isMode(value)) options.mode = value;
  else throw new Failure("invalid_call", m.badFlag(taken.trim()));
  return taken;
}

/** The same for a bare "quick" or a product's name. Each is taken once, so a second one starts the requirement. */
function takeWord({ products }: WorkflowContext, options: StartOptions): string | undefined {
  const [taken, word = ""] = options.text.match(/^(\S+)\s*/) ?? [];
  const product = findProfile(products, word);
  if (!options.mode && isMode(word)) options.mode = word;
  else if (!options.product && product) options.product = product;
  else return undefined;
  return taken;
}

function requireProduct({ products }: WorkflowContext, name: string): Profile {
  const product = findProfile(products, name);
  if (product) return product;
  const ids = listProfiles(products).map(({ id }) => id);
  throw new Failure("invalid_call", m.unknownProduct(name, ids));
}

const isMode = (word: string): word is Mode => word === "quick" || word === "normal";

/** A path as people type it, perhaps in quotes and with backslashes, as a path in the project. */
export const parseTypedPath = (dir: string, typed: string): string =>
  toProjectPath(dir, typed.replace(/^["']|["']$/g, "").replaceAll("\\", "/"));
