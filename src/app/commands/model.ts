import { toFailure } from "../../core/failure.ts";
import type { SlashCommand, Turn } from "../../core/feature.ts";
import { say } from "../../core/language.ts";
import { findTerms } from "../../runtime/model/endpoint.ts";
import { forgetKeys } from "../../runtime/model/kept-keys.ts";
import type { ProjectSession } from "../session.ts";
import type { ConversationControls } from "./controls.ts";
import { m } from "./messages.ts";

export const createModelCommand = ({ session }: ConversationControls): SlashCommand => ({
  name: "model",
  hint: "[NAME|setup|forget]",
  subcommands: ["setup", "forget"],
  description: say(
    "查看或切换模型；setup 引导选择，forget 删除保存的密钥",
    "Show or change the model; setup helps to choose one, forget deletes kept keys",
  ),
  whileBusy: (args) => (args ? "refuse" : "now"),
  async run(args, turn) {
    if (args === "forget") {
      const forgotten = await forgetKeys(session().project);
      turn.report(m.keysForgotten(forgotten.join(", ")));
      return;
    }

    if (args === "setup") {
      const { setUpModel } = await import("./setup.ts");
      await setUpModel(session(), turn);
    } else if (args) {
      await switchModel(session(), args);
    }
    await showModel(session(), turn);
  },
});

async function switchModel(session: ProjectSession, name: string) {
  await session.useModel(name);
  const terms = findTerms(session.model.choice);
  if (terms) session.emit({ type: "notice", level: "warning", message: terms });
}

async function showModel(session: ProjectSession, turn: Turn) {
  try {
    const { name, model, window, reserve } = await session.openEndpoint();
    const data = { model: name, baseUrl: model.baseUrl, api: model.api, contextWindow: window, outputReserve: reserve };
    turn.report(m.model(data), { ...data, vision: model.input.includes("image") });
  } catch (error) {
    const { reason, text } = toFailure(error);
    turn.report(text, { model: session.model.choice.model ?? null, reason });
  }
}
