import { oneOf, opt } from "../../core/schema.ts";

const FORMATS = ["text", "json", "sarif"] as const;

export type ReportFormat = (typeof FORMATS)[number];

/** The `format` parameter of a tool that reports findings. It is apart from the rest, which loads only when used. */
export const FORMAT_PARAMETER = opt(oneOf(FORMATS));
