import { timingSafeEqual } from "node:crypto";
import type { HttpBindings } from "@hono/node-server";
import type { MiddlewareHandler } from "hono";
import { sha256 } from "../core/hash.ts";
import { m } from "./messages.ts";

/**
 * Lets in only the panel's own page. The Host check stops DNS rebinding. The token is the path's first part, because
 * a cookie would also go to every other port of this machine.
 */
export function createAccessGuard(token: string): MiddlewareHandler<{ Bindings: HttpBindings }> {
  const refusal = `${m.needsToken.zh}\n${m.needsToken.en}`;
  // Hashes are compared, because `timingSafeEqual` needs equal lengths.
  const tokenHash = Buffer.from(sha256(token));

  return async (context, next) => {
    const { headers, socket } = context.env.incoming;
    const { host = "", origin } = headers;
    const ownHosts = ["127.0.0.1", "localhost"].map((name) => new URL(`http://${name}:${socket.localPort}`).host);
    const isFromOtherSite = origin !== undefined && origin !== `http://${host}`;
    if (!ownHosts.includes(host) || isFromOtherSite) return context.text(refusal, 403);

    const givenToken = context.req.path.split("/")[1] ?? "";
    if (!timingSafeEqual(Buffer.from(sha256(givenToken)), tokenHash)) return context.text(refusal, 401);

    context.header("Cache-Control", "no-store");
    return next();
  };
}
