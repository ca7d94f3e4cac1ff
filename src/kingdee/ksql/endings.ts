export const SCRIPT_ENDINGS = [".sql", ".ksql"];

export const isSqlScript = (path: string): boolean =>
  SCRIPT_ENDINGS.some((ending) => path.toLowerCase().endsWith(ending));
