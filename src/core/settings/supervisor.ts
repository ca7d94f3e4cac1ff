import { bool, int, num, obj, opt, str } from "../schema.ts";
import { needsTrust } from "./needs-trust.ts";

export const SUPERVISOR_DEFAULTS = {
  maxTokens: 200_000,
  timeoutSeconds: 60,
  analyseEveryTurns: 0,
  threshold: 6,
  repeats: 3,
  stopAfter: 8,
};

export const COLLECTOR_DEFAULTS = {
  pollSeconds: 5,
  cooldownSeconds: 60,
  silenceSeconds: 60,
  maxTurns: 10,
  timeoutSeconds: 60,
  maxOutputTokens: 1024,
};

const DAY = 86_400;
const seconds = (description: string, fallback: number, minimum = 0.01) =>
  opt(num({ minimum, maximum: DAY, description, default: fallback }));
const count = (description: string, fallback: number, minimum = 1) => int({ minimum, description, default: fallback });
const on = (description: string) => opt(bool({ description, default: true }));
const address = (description: string) => opt(needsTrust(str({ pattern: "^(?:https?://\\S+)?$", description })));

export const SUPERVISOR_SETTINGS = {
  supervisor: opt(
    obj({
      model: opt(needsTrust(str({ description: "The side model. With none, only model-free detection runs." }))),
      baseUrl: opt(needsTrust(str({ pattern: "^https?://\\S+$", description: "The side model's endpoint." }))),
      maxTokens: opt(needsTrust(count("The side model's tokens for one conversation.", SUPERVISOR_DEFAULTS.maxTokens))),
      timeoutSeconds: seconds("How long one answer of the side model may take.", SUPERVISOR_DEFAULTS.timeoutSeconds),
      prompts: opt(needsTrust(str({ description: "A folder of prompts that replace the side model's own." }))),
      analyseEveryTurns: opt(
        count("A full analysis every N turns; 0 is off.", SUPERVISOR_DEFAULTS.analyseEveryTurns, 0),
      ),
      frustration: on("Notice the user's frustration, and turn the later fix into a lesson."),
      writeLessons: on("Let the side model write lessons. Where it is off, only people add them."),
      scan: opt(
        obj({
          enabled: on("Have the side model score the risk after each turn."),
          threshold: opt(
            num({
              minimum: 0,
              maximum: 10,
              description: "A risk above this starts a full analysis.",
              default: SUPERVISOR_DEFAULTS.threshold,
            }),
          ),
        }),
      ),
      loops: opt(
        obj({
          enabled: on("Detect loops."),
          repeats: opt(count("The sensitivity: the repeat that gets advice.", SUPERVISOR_DEFAULTS.repeats, 2)),
          stopAfter: opt(count("The repeat that stops the execution, once advised.", SUPERVISOR_DEFAULTS.stopAfter, 3)),
        }),
      ),
      collector: opt(
        obj({
          pollSeconds: seconds("How often kcode collect looks for new text.", COLLECTOR_DEFAULTS.pollSeconds),
          cooldownSeconds: seconds(
            "The least time between analyses of a session.",
            COLLECTOR_DEFAULTS.cooldownSeconds,
            0,
          ),
          silenceSeconds: seconds(
            "The silence after which a session is analysed.",
            COLLECTOR_DEFAULTS.silenceSeconds,
            0,
          ),
          maxTurns: opt(count("The most turns in one analysis.", COLLECTOR_DEFAULTS.maxTurns)),
          timeoutSeconds: seconds("How long one analysis may take.", COLLECTOR_DEFAULTS.timeoutSeconds),
          maxOutputTokens: opt(count("The longest answer of one analysis.", COLLECTOR_DEFAULTS.maxOutputTokens)),
          judgePrompt: opt(needsTrust(str({ description: "A file that replaces the judge's prompt." }))),
        }),
      ),
    }),
  ),
  lessons: opt(
    obj({
      url: opt(
        needsTrust(
          str({
            pattern: "^(?:postgres(?:ql)?://.+)?$",
            description: "A team's PostgreSQL store, in place of SQLite.",
          }),
        ),
      ),
      project: opt(
        needsTrust(str({ description: "This project's name in the store. By default its git remote or path." })),
      ),
      addUrl: address("An HTTP endpoint that is sent each new lesson."),
      queryUrl: address("An HTTP endpoint that searches also ask."),
    }),
  ),
};
