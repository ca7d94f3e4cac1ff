import type { Schema, ValidationError } from "@earendil-works/pi-schema";

export * from "@earendil-works/pi-schema";

/** "limits.maxTokens: expected integer, got string", for the first few faults. */
export const describeValidationErrors = (errors: readonly ValidationError[]): string =>
  errors
    .slice(0, 5)
    .map(({ path, message }) => (path ? `${path.slice(1).replaceAll("/", ".")}: ${message}` : message))
    .join("; ");

export const getProperties = (schema: Schema): Record<string, Schema> =>
  (schema.properties ?? {}) as Record<string, Schema>;

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);
