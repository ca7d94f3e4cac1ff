import { Failure } from "../../core/failure.ts";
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
    const [flagged, flag, value = ""] = options.text.match(/^--(product|version|mode)(?:[\s=]+(\S+)|$)\s*/) ?? [];
    const [taken = "", word = ""] = options.text.match(/^(\S+)\s*/) ?? [];
    const product = options.product ? undefined : findProfile(context.products, word);
    if (flag === "product") options.product = requireProduct(context, value);
    else if (flag === "version" && value) options.version = value;
    else if (flag === "mode" && isMode(value)) options.mode = value;
    else if (flag || /^--\w/.test(word)) throw new Failure("invalid_call", m.badFlag(flagged?.trim() ?? word));
    else if (!options.mode && isMode(word)) options.mode = word;
    else if (product) options.product = product;
    else return options;
    options.text = options.text.slice((flagged ?? taken).length);
  }
}

function requireProduct({ products }: WorkflowContext, name: string): Profile {
  const product = findProfile(products, name);
  if (!product)
    throw new Failure(
      "invalid_call",
      m.unknownProduct(
        name,
        listProfiles(products).map(({ id }) => id),
      ),
    );
  return product;
}

const isMode = (word: string): word is Mode => word === "quick" || word === "normal";
