import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { createAdaptorServer } from "@hono/node-server";
import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { secureHeaders } from "hono/secure-headers";
import { Failure, getErrorCode, toFailure } from "../core/failure.ts";
import { mapPhrase, type Phrase } from "../core/language.ts";
import { resolvePackageFile } from "../core/package.ts";
import type { Project } from "../core/project.ts";
import { parseJson } from "../core/records.ts";
import { isRecord } from "../core/schema.ts";
import type { Lesson } from "../lessons/lesson.ts";
import type { LessonScope, LessonStore } from "../lessons/store.ts";
import { createAccessGuard } from "./guard.ts";
import { m } from "./messages.ts";
import { openViews } from "./views/index.ts";
import type { LessonEdit } from "./views/lessons.ts";

const FILES = [
  ["", "assets/panel/index.html", "text/html"],
  ["panel.css", "assets/panel/panel.css", "text/css"],
  ["icon.svg", "assets/panel/icon.svg", "image/svg+xml"],
  ["panel.js", "dist/panel.js", "text/javascript"],
] as const;

const [SELF, NONE] = [["'self'"], ["'none'"]];
const POLICY = {
  ...{ defaultSrc: NONE, baseUri: NONE, formAction: NONE, frameAncestors: NONE },
  ...{ scriptSrc: SELF, styleSrc: SELF, imgSrc: SELF, connectSrc: SELF },
  requireTrustedTypesFor: ["'script'"],
};

/** Serves the panel on loopback. `url` holds the token. */
export async function startPanel(project: Project, port: number, warn: (problem: Phrase) => void) {
  const token = randomBytes(18).toString("hex");
  const views = openViews(project, warn);
  const { findings, lessons, runs } = views;
  const change = async (c: Context, work: (store: LessonStore, id: string) => Promise<Lesson>) =>
    c.json(await lessons.change((store) => work(store, c.req.param("id") ?? "")));
  const app = new Hono()
    .use(secureHeaders({ contentSecurityPolicy: POLICY, strictTransportSecurity: false }), createAccessGuard(token))
    .use(bodyLimit({ maxSize: 256 * 1024 }))
    .onError((error, c) => {
      // Only the limit on a request's size throws an error with a status.
      const failure = toFailure(error, "status" in error ? "invalid_input" : undefined);
      const [{ reason }, text] = [failure, failure.explain(project.env)];
      return c.json({ error: mapPhrase(text, (each) => project.redactor.mask(each)) }, chooseStatus(reason));
    })
    .get(`/${token}`, (c) => c.redirect(`/${token}/`));
  for (const [name, file, type] of FILES) {
    const headers = { "Content-Type": `${type}; charset=utf-8` };
    app.get(`/${token}/${name}`, async (c) => c.body(await readFile(resolvePackageFile(file), "utf8"), 200, headers));
  }
  app
    .basePath(`/${token}/api`)
    .get("/overview", async (c) => c.json(await views.overview()))
    .get("/history", (c) => c.json(findings.history(c.req.query("project") || undefined, readLimit(c))))
    .get("/findings", async (c) => c.json(await findings.list(c.req.query("conversation") ?? "")))
    .get("/runs", async (c) => c.json(await runs.list(readLimit(c))))
    .get("/runs/:id", async (c) => c.json(await runs.show(c.req.param("id"))))
    .get("/lessons", async (c) => c.json(await lessons.list(c.req.query("words") ?? "", readScope(c), readLimit(c))))
    .put("/lessons/:id", async (c) => c.json(await lessons.edit(c.req.param("id"), await readLesson(c))))
    .post("/lessons/:id/confirm", async (c) => {
      const seen = await readLesson(c);
      return change(c, (store, id) => store.confirm(id, seen));
    })
    .post("/lessons/:id/unconfirm", (c) => change(c, (store, id) => store.unconfirm(id)))
    .post("/lessons/:id/move", (c) => change(c, (store, id) => store.move(id)))
    .post("/lessons/:id/share", (c) => change(c, (store, id) => store.share(id)))
    .post("/lessons/:id/unshare", (c) => change(c, (store, id) => store.share(id, false)))
    .delete("/lessons/:id", (c) => change(c, (store, id) => store.remove(id)));

  const server = createAdaptorServer({ fetch: app.fetch }) as Server;
  await once(server.listen(port, "127.0.0.1"), "listening").catch((error) => {
    throw ["EADDRINUSE", "EACCES"].includes(getErrorCode(error) ?? "") ? new Failure("busy", m.portTaken(port)) : error;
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

const readLimit = ({ req }: Context) => Number(/^[1-9]\d{0,5}$/.exec(req.query("limit") ?? "")?.[0] ?? 50);

function readScope({ req }: Context): LessonScope {
  if (req.query("shared")) return "shared";
  const only = req.query("project");
  return only ? { only } : "all";
}

/** The store checks the fields. */
async function readLesson({ req }: Context): Promise<LessonEdit> {
  const body = parseJson(await req.text());
  if (!isRecord(body)) throw new Failure("invalid_input", m.badRequest);
  return body;
}

function chooseStatus(reason: string) {
  if (reason === "not_found") return 404;
  if (reason === "stale_read") return 409;
  return reason.startsWith("invalid") ? 400 : 500;
}
