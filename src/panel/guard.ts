import { timingSafeEqual } from "node:crypto";
import type { HttpBindings } from "@hono/node-server";
import type { MiddlewareHandler } from "hono";
import { sha256 } from "../core/hash.ts";
import { m } from "./messages.ts";

/**
 * Lets in only the panel's own page. The Host check stops DNS rebinding. The token is the path's first part, because
 * a cookie would also go to every other port of this machine.
 */
export const createAccessGuard =
  (token: string): MiddlewareHandler<{ Bindings: HttpBindings }> =>
  async (c, next) => {
    const { host = "", origin } = c.env.incoming.headers;
    const own = ["127.0.0.1", "localhost"].map(
      (name) => new URL(`http://${name}:${c.env.incoming.socket.localPort}`).host,
    );
    const given = c.req.path.split("/")[1] ?? "";
    const refusal = `${m.needsToken.zh}\n${m.needsToken.en}`;
    if (!own.includes(host) || (origin !== undefined && origin !== `http://${host}`)) return c.text(refusal, 403);
    if (!timingSafeEqual(Buffer.from(sha256(given)), Buffer.from(sha256(token)))) return c.text(refusal, 401);
    c.header("Cache-Control", "no-store");
    return next();
  };
