/** The phases that may be asked for, each with those that it runs first. `install` and `deploy` come after them. */
const LIFECYCLE = [
  "validate initialize generate-sources process-sources generate-resources process-resources compile",
  "process-classes generate-test-sources process-test-sources generate-test-resources process-test-resources test-compile",
  "process-test-classes test",
  "prepare-package package",
  "pre-integration-test integration-test post-integration-test verify",
].map((phases) => phases.split(" "));
export const PHASES = LIFECYCLE.map((phases) => phases.at(-1) ?? "");
export const findStage = (phase: string) => LIFECYCLE.findIndex((phases) => phases.includes(phase));
