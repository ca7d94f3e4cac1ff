import { say } from "../../core/language.ts";
import type { Products, Profile } from "../../core/profile.ts";
import { BUILD_OUTPUT_FOLDERS } from "../../workspace/tree/build-outputs.ts";
import type { Run } from "./record.ts";

export const GENERIC_PROFILE: Profile = {
  id: "generic",
  title: say("通用", "Generic"),
  aliases: ["通用"],
  defaultMode: "quick",
  buildOutputs: BUILD_OUTPUT_FOLDERS,
  demands: () => [],
  guidance: () => "",
  check: async () => [],
  report: async () => undefined,
};

export const listProfiles = ({ profiles }: Products): Profile[] => [...profiles, GENERIC_PROFILE];

export const findProfile = (products: Products, name: string): Profile | undefined =>
  listProfiles(products).find(({ id, aliases }) => [id, ...aliases].includes(name.toLowerCase()));

/** Products that a checkout cannot tell apart share their checks, so any of them serves until the user chooses. */
export const chooseProfile = (products: Products, run: Pick<Run, "product" | "candidates">): Profile =>
  findProfile(products, run.product ?? run.candidates[0] ?? "") ?? GENERIC_PROFILE;
