// The requests that the page makes, under `api/`.
import { type Context, Hono } from "hono";
import { Failure } from "../core/failure.ts";
import { parseJson } from "../core/records.ts";
import { isRecord } from "../core/schema.ts";
import type { Lesson } from "../lessons/lesson.ts";
import type { LessonScope, LessonStore } from "../lessons/store.ts";
import { m } from "./messages.ts";
import type { PanelViews } from "./views/index.ts";
import type { LessonEdit } from "./views/lessons.ts";

const DEFAULT_LIMIT = 50;

export function createApiRoutes(views: PanelViews) {
  const { findings, lessons, runs } = views;

  async function change(c: Context, work: (store: LessonStore, id: string) => Promise<Lesson>) {
    const id = c.req.param("id") ?? "";
    return c.json(await lessons.change((store) => work(store, id)));
  }

  return new Hono()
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
}

function readLimit({ req }: Context): number {
  const given = req.query("limit") ?? "";
  return /^[1-9]\d{0,5}$/.test(given) ? Number(given) : DEFAULT_LIMIT;
}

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
