// The entry of a worker thread. It parses the texts that `pool.ts` sends it.
import { parentPort } from "node:worker_threads";
import type { CodeLanguage } from "../languages.ts";
import { type FlatTree, loadParser } from "./parser.ts";

export interface ParseRequest {
  id: number;
  language: CodeLanguage;
  text: string;
}

export interface ParseReply {
  id: number;
  tree: FlatTree;
}

parentPort?.on("message", async ({ id, language, text }: ParseRequest) => {
  const tree = (await loadParser(language)).parse(text);
  parentPort?.postMessage({ id, tree } satisfies ParseReply, [tree.rows.buffer]);
});
