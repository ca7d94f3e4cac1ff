import type { LoopRule } from "../rule.ts";
import { noEffect } from "./no-effect.ts";
import { noProgress } from "./no-progress.ts";
import { sameFailure } from "./same-failure.ts";
import { similarOutput } from "./similar-output.ts";

/**
 * To add a loop detector, write a file in this folder and list it here. Where several rules count a step, the first
 * is reported, so those that need confirmation come last.
 */
export const LOOP_RULES: LoopRule[] = [sameFailure, noProgress, noEffect, similarOutput];
