// One long execution: a project of small files, and a script that reads each in a step of its own.
import { use } from "../test/support/model.ts";

export const STEPS = 500;

const source = (index) => `export const value${index} = ${index};\n`.repeat(40);
export const FILES = Object.fromEntries(
  Array.from({ length: STEPS }, (_, index) => [`src/f${index}.js`, source(index)]),
);
export const READS = Object.keys(FILES).map((path) => use("read", { path }));
