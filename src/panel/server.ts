import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { createAdaptorServer } from "@hono/node-server";
import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { secureHeaders } from "hono/secure-headers";
import { Failure, getErrorCode, toFailure } from "../core/failure.ts";
import { mapPhrase, type Phrase } from "../core/language.ts";
import { resolvePackageFile } from "../core/package.ts";
import type { Project } from "../core/project.ts";
import { createAccessGuard } from "./guard.ts";
import { m } from "./messages.ts";
import { createApiRoutes } from "./routes.ts";
import { openViews, type PanelViews } from "./views/index.ts";

/** Each file's address, its place in the package, and its type. */
const FILES = [
  ["", "assets/panel/index.html", "text/html"],
  ["panel.css", "assets/panel/panel.css", "text/css"],
  ["icon.svg", "assets/panel/icon.svg", "image/svg+xml"],
  ["panel.js", "dist/panel.js", "text/javascript"],
] as const;

const SELF = ["'self'"];
const NONE = ["'none'"];

/** The page may load and run only the panel's own files, and may turn no text into markup. */
const CONTENT_POLICY = {
  defaultSrc: NONE,
  baseUri: NONE,
  formAction: NONE,
  frameAncestors: NONE,
  scriptSrc: SELF,
  styleSrc: SELF,
  imgSrc: SELF,
  connectSrc: SELF,
  requireTrustedTypesFor: ["'script'"],
};

const MAX_REQUEST_BYTES = 256 * 1024;

/** Serves the panel on loopback. `url` holds the token. */
export async function startPanel(project: Project, port: number, warn: (problem: Phrase) => void) {
  const token = randomBytes(18).toString("hex");
  const views = openViews(project, warn);
  const server = createAdaptorServer({ fetch: createApp(project, views, token).fetch }) as Server;

  await once(server.listen(port, "127.0.0.1"), "listening").catch((error) => {
    const code = getErrorCode(error);
    throw code === "EADDRINUSE" || code === "EACCES" ? new Failure("busy", m.portTaken(port)) : error;
  });

  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/${token}/`,
    async close() {
      server.close();
      server.closeAllConnections();
      await views.close();
    },
  };
}

function createApp(project: Project, views: PanelViews, token: string) {
  const app = new Hono()
    .use(secureHeaders({ contentSecurityPolicy: CONTENT_POLICY, strictTransportSecurity: false }))
    .use(createAccessGuard(token))
    .use(bodyLimit({ maxSize: MAX_REQUEST_BYTES }))
    .onError((error, c) => {
      // Only the limit on a request's size throws an error with a status.
      const failure = toFailure(error, "status" in error ? "invalid_input" : undefined);
      const message = mapPhrase(failure.explain(project.env), (text) => project.redactor.mask(text));
      return c.json({ error: message }, chooseStatus(failure.reason));
    })
    .get(`/${token}`, (c) => c.redirect(`/${token}/`))
    .route(`/${token}/api`, createApiRoutes(views));

  for (const [name, file, type] of FILES) {
    const headers = { "Content-Type": `${type}; charset=utf-8` };
    app.get(`/${token}/${name}`, async (c) => c.body(await readFile(resolvePackageFile(file), "utf8"), 200, headers));
  }
  return app;
}

function chooseStatus(reason: string) {
  if (reason === "not_found") return 404;
  if (reason === "stale_read") return 409;
  return reason.startsWith("invalid") ? 400 : 500;
}
