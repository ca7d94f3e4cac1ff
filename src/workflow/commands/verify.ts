import { recordUsersWord } from "../goal/verify.ts";
import { requireCurrentRun } from "../run/current.ts";
import { showDelivery } from "./done.ts";
import { requireApproval, showStatus } from "./flow.ts";
import type { KdHandler } from "./table.ts";

/** The user's own word. On a run that was delivered as unproved, it completes the report. */
export const handleVerify: KdHandler = async (context, rest, turn) => {
  const [, status, words = ""] = rest.match(/^(\S+)\s+(.*)$/s) ?? [];
  const { delivery } = await requireCurrentRun(context);
  const completesReport = delivery?.unprovedBecause !== undefined;
  if (!completesReport) await requireApproval(context, turn);
  await recordUsersWord(context, Number(status), words, turn.signal);
  if (!completesReport) return showStatus(context, turn);

  const { completeDelivery } = await import("../delivery/deliver.ts");
  await context.store.update((run) => completeDelivery(context, run, delivery));
  await showDelivery(context, undefined, turn);
};
