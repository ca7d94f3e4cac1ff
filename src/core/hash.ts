import { hash, randomBytes } from "node:crypto";

/** The digest, in hexadecimal. */
export const sha256 = (data: string | Uint8Array): string => hash("sha256", data);

/** Twelve random hex digits. */
export const createId = (): string => randomBytes(6).toString("hex");
