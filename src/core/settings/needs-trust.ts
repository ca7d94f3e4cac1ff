import type { Schema } from "../schema.ts";

/**
 * Marks a setting that starts a program, chooses where requests or keys go, or widens a permission.
 * In a project's own files it is left out until the user trusts them.
 */
export const needsTrust = <T>(schema: Schema<T>): Schema<T> => ({ ...schema, "x-needs-trust": true });
