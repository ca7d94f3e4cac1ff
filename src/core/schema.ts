import type { Schema } from "@earendil-works/pi-schema";

export * from "@earendil-works/pi-schema";

export const getProperties = (schema: Schema): Record<string, Schema> =>
  (schema.properties ?? {}) as Record<string, Schema>;

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);
