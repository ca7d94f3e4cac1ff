/** Maven's phases in stages. A build may stop at the last phase of any stage. `install` and `deploy` would come next. */
const LIFECYCLE = [
  "validate initialize generate-sources process-sources generate-resources process-resources compile",
  "process-classes generate-test-sources process-test-sources generate-test-resources process-test-resources test-compile",
  "process-test-classes test",
  "prepare-package package",
  "pre-integration-test integration-test post-integration-test verify",
].map((phases) => phases.split(" "));

export const PHASES = LIFECYCLE.map((phases) => phases.at(-1) ?? "");

/** The number of the stage that a phase is in, from 0. It is -1 for a phase that kcode never runs. */
export const findStage = (phase: string) => LIFECYCLE.findIndex((phases) => phases.includes(phase));
