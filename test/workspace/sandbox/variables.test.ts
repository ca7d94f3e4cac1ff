import { describe, expect, it } from "vitest";
import { HAS_SANDBOX, sandboxed } from "./support.ts";

const SECRETS = {
  DEPLOY_TOKEN: "Zq7madeUp91xLm3",
  DB_PASSWORD: "correct horse battery",
  DATABASE_URL: "postgres://app:Kd2024madeUp@db/shop",
};
const ORDINARY = {
  TOKENIZERS_PARALLELISM: "false",
  MAX_TOKENS: "4096",
  SSH_AUTH_SOCK: "/tmp/ssh-Xq7a91/agent.12",
  JAVA_HOME: "/home/admin/Jdk17u2",
  JAVA_TOOL_OPTIONS: "-Xmx1g -Dfile.encoding=UTF-8",
};
const printValues = (variables) => `printenv ${Object.keys(variables).join(" ")}`;
const listValues = (variables) => `${Object.values(variables).join("\n")}\n`;

describe.skipIf(!HAS_SANDBOX)("variables in the sandbox", () => {
  it("have no secrets, and are otherwise as they were", async () => {
    const p = await sandboxed({}, { env: { ...SECRETS, ...ORDINARY } });
    expect((await p.run(printValues(SECRETS))).output).toBe("postgres://app:@db/shop\n");
    expect((await p.run("cat /proc/*/environ")).output).not.toMatch(/madeUp|horse/);
    expect((await p.run(printValues(ORDINARY))).output).toBe(listValues(ORDINARY));
    expect((await p.run("set -u; echo $DEPLOY_TOKEN")).blocked).toMatch(/DEPLOY_TOKEN.*sandbox\.variables/);
  });

  it("keep the secrets that sandbox.variables names", async () => {
    const p = await sandboxed({}, { env: SECRETS, settings: { sandbox: { variables: ["DB_PASSWORD"] } } });
    expect((await p.run("printenv DB_PASSWORD DEPLOY_TOKEN")).output).toBe(`${SECRETS.DB_PASSWORD}\n`);
  });
});

it("outside the sandbox a command has the secrets, and they are masked with no name beside them", async () => {
  const p = await sandboxed({}, { env: { ...SECRETS, ...ORDINARY } });
  const command = `${printValues({ ...ORDINARY, ...SECRETS })} | sed 's/.*app:\\(.*\\)@.*/\\1/'`;
  const { output } = await p.run(command, { sandbox: undefined });
  expect(p.project.redactor.mask(output, command)).toBe(listValues(ORDINARY) + "[kcode:masked]\n".repeat(3));
});

it("takes the current folder in PWD for no password", async () => {
  const p = await sandboxed({}, { env: { PWD: "/data123/shop" } });
  expect(p.project.redactor.mask("/data123/shop", "pwd")).toBe("/data123/shop");
});
