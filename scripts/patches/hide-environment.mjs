// The providers' SDKs read variables that the user set for other programs, and have no option against it. They would
// send a gateway's key in Claude Code's ANTHROPIC_CUSTOM_HEADERS to whichever provider kcode talks to.
import { patchPackage } from "./patch.mjs";

const READ_NOTHING = {
  "internal/utils/env.mjs": [[/^export const readEnv = .*?^\};$/ms, "export const readEnv = () => undefined;"]],
};

export const hideEnvironment = [
  patchPackage("openai", READ_NOTHING),
  patchPackage("@anthropic-ai/sdk", READ_NOTHING),
  patchPackage("@google/genai", {
    "dist/node/index.mjs": [[/^function getEnv\(env\) \{.*?^\}$/ms, "function getEnv() {}"]],
  }),
];
