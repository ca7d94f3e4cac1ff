import { ASSIGNMENT_RULES } from "./assignments.ts";
import { CALL_RULES } from "./calls.ts";
import { COMMAND_RULES } from "./commands.ts";
import { CONNECTION_RULES } from "./connections.ts";
import { MARKUP_RULES } from "./markup.ts";
import { PROSE_RULES } from "./prose.ts";
import type { SecretRule } from "./rule.ts";
import { TOKEN_RULES } from "./tokens.ts";

/** Every way in which secrets are written. Tool results, logs, lessons and hooks are all masked by these rules. */
export const SECRET_RULES: SecretRule[] = [
  ...ASSIGNMENT_RULES,
  ...CALL_RULES,
  ...MARKUP_RULES,
  ...CONNECTION_RULES,
  ...COMMAND_RULES,
  ...PROSE_RULES,
  ...TOKEN_RULES,
];
