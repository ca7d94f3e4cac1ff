import { Failure } from "../../core/failure.ts";
import type { Turn } from "../../core/feature.ts";
import { composeText, joinPhrases } from "../../core/language.ts";
import { changeStoredGrants, type Grant, isSameGrant, readStoredGrants } from "./grants.ts";
import { m } from "./messages.ts";
import type { Permissions } from "./permissions.ts";

/** `/permissions` and `/permissions revoke N|all`. */
export async function showOrRevoke(permissions: Permissions, args: string, turn: Turn): Promise<void> {
  const { project, allowed } = permissions.host;
  if (args.trim()) await revoke(permissions, args.trim());
  const grants = await listGrantsWithScope(permissions);
  const rows = grants.map(({ grant, scope }, index) =>
    composeText((t) => `${index + 1}. ${project.redactor.mask(t(m.grant(grant)))} (${t(m[scope])})`),
  );
  turn.report(
    joinPhrases([
      args.trim() !== "" && m.revoked,
      ...rows,
      rows.length ? m.howToRevoke : m.noGrants,
      allowed.size > 0 && m.byFlag([...allowed].join(",")),
    ]),
    { grants: grants.map(({ grant, scope }) => ({ ...grant, scope })), allowed: [...allowed] },
  );
}

const listGrantsWithScope = async ({ host, granted }: Permissions) => [
  ...(await readStoredGrants(host.project)).map((grant) => ({ grant, scope: "project" as const })),
  ...granted.map((grant) => ({ grant, scope: "conversation" as const })),
];

async function revoke(permissions: Permissions, args: string): Promise<void> {
  const [, which] = /^revoke\s+(all|\d+)$/.exec(args) ?? [];
  const chosen = (await listGrantsWithScope(permissions)).filter(
    (_, index) => which === "all" || index + 1 === Number(which),
  );
  if (which !== "all" && chosen.length === 0) throw new Failure("invalid_call", m.usage);

  const stays = (grant: Grant) => !chosen.some((other) => isSameGrant(grant, other.grant));
  permissions.granted = permissions.granted.filter(stays);
  if (chosen.some(({ scope }) => scope === "project")) {
    await changeStoredGrants(permissions.host.project, (grants) => grants.filter(stays));
  }
}
