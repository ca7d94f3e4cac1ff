import type { Tool } from "../core/tool.ts";
import { declareAnchorRead, declareEdit, declareRead, declareWrite } from "./files/file-tools.ts";
import { declareFind } from "./search/find-tool.ts";
import { declareGrep } from "./search/grep-tool.ts";
import { declareBash } from "./shell/bash-tool.ts";
import type { ToolState } from "./state.ts";
import { declareWebFetch } from "./web/index.ts";

/** The general tools, in the order in which the model is told of them. To add one, start from search/find-tool.ts. */
export const listGeneralTools = (state: ToolState): Tool[] => [
  declareRead(state),
  declareWrite(state),
  declareEdit(state),
  declareBash(state),
  declareGrep(state),
  declareFind(state),
  declareAnchorRead(state),
  declareWebFetch(state),
];
