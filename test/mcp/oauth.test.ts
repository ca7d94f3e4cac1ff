import { createHash } from "node:crypto";
import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { createServerFetch } from "../../src/mcp/fetch.ts";
import { eventually, sandbox } from "../support/kcode.ts";
import { canStartKeychain, startKeychain } from "../support/keychain.ts";
import { use } from "../support/model.ts";
import { createCurrentServer, listen } from "./http.ts";
import { connected, notices } from "./support.ts";

/** A server that wants a token, and on another port the service that issues them. */
async function withProtectedServer() {
  const service = { issued: 0, valid: undefined, challenge: undefined, tenantHeaders: [], page: undefined };
  const issuer = await listen(async (request) => {
    const { pathname, searchParams: query } = new URL(request.url);
    if (request.headers.has("x-tenant")) service.tenantHeaders.push(pathname);
    if (pathname === "/register") return Response.json({ ...(await request.json()), client_id: "client-1" });
    if (pathname === "/authorize") {
      service.challenge = query.get("code_challenge");
      return Response.redirect(`${query.get("redirect_uri")}?code=code-1&state=${query.get("state")}`);
    }
    if (pathname === "/token") {
      const form = new URLSearchParams(await request.text());
      const proof = createHash("sha256").update(form.get("code_verifier") ?? "");
      const isRenewal = form.get("refresh_token") === `refresh-token-${service.issued}`;
      if (!isRenewal && proof.digest("base64url") !== service.challenge)
        return Response.json({ error: "invalid_grant" }, { status: 400 });
      service.valid = `access-token-${++service.issued}`;
      const refresh_token = `refresh-token-${service.issued}`;
      return Response.json({ access_token: service.valid, token_type: "Bearer", refresh_token });
    }
    return Response.json({
      issuer,
      authorization_endpoint: service.page ?? `${issuer}/authorize`,
      token_endpoint: `${issuer}/token`,
      registration_endpoint: `${issuer}/register`,
      response_types_supported: ["code"],
      code_challenge_methods_supported: ["S256"],
    });
  });
  const serve = createCurrentServer();
  const origin = await listen((request) => {
    if (request.url.endsWith("/about")) return Response.json({ resource: url, authorization_servers: [issuer] });
    if (request.headers.get("authorization") === `Bearer ${service.valid}`) return serve(request);
    const headers = { "www-authenticate": `Bearer resource_metadata="${origin}/about"` };
    return Response.json({ error: "invalid_token" }, { status: 401, headers });
  });
  const url = `${origin}/mcp`;
  const box = await sandbox({}, { settings: { mcp: { wiki: { url, headers: { "X-Tenant": "a" } } } } });
  box.env.BROWSER = "true";
  return { box, service };
}

/** Plays the user's browser. */
async function logIn(chat) {
  const input = chat.type("/mcp login wiki");
  const page = await eventually(() => notices(chat).match(/http\S+\/authorize\S+/)?.[0]);
  const forged = await fetch(`${new URL(page).searchParams.get("redirect_uri")}?code=other&state=guess`);
  expect([forged.status, (await fetch(page)).status]).toEqual([400, 200]);
  expect(await chat.end(input)).toMatchObject({ status: "ok" });
}

test("with no keychain a login lasts until exit, is renewed, and is in no file", async () => {
  const { box, service } = await withProtectedServer();
  const chat = await connected(box, "--allow", "mcp");
  expect(chat.servers[0].fault).toContain("/mcp login wiki");
  service.page = "http://login.example.test/authorize";
  expect((await chat.send("/mcp login wiki")).message).toContain("not an https address");
  service.page = undefined;
  await logIn(chat);
  expect(notices(chat)).toContain("lasts until you leave");

  service.valid = "expired";
  box.model.reply(use("wiki_echo", { word: "access-token-2" }));
  await chat.send("go");
  expect(box.model.shown(-1, "tool")).toBe("echo [kcode:masked] [kcode:masked]");
  expect([service.issued, service.tenantHeaders]).toEqual([2, []]);
  expect(box.everything()).not.toMatch(/(?:access|refresh)-token-/);

  Object.assign(service, { valid: "revoked", issued: 9 });
  box.model.reply(use("wiki_echo", { word: "x" }));
  await chat.send("again");
  expect(box.model.shown(-1, "tool")).toContain("/mcp login wiki");
  expect(box.model.shown(-1, "tool")).not.toContain("unknown");
});

test.skipIf(!canStartKeychain)("with a keychain a login outlasts kcode, encrypted, until logout", async () => {
  const { box, service } = await withProtectedServer();
  await startKeychain(box);
  await logIn(box.converse());
  service.valid = "expired";
  expect((await box.run("/mcp")).data.servers).toMatchObject([{ connected: true }]);
  expect(readdirSync(`${box.home}/logins`)).toHaveLength(1);
  expect(box.everything()).not.toMatch(/(?:access|refresh)-token-/);
  await box.run("/mcp logout wiki");
  expect((await box.run("/mcp")).data.servers).toMatchObject([{ connected: false }]);
  expect(readdirSync(`${box.home}/logins`)).toEqual([]);
});

test("a public server names no private address, and a redirect takes no header along", async () => {
  const seen = [];
  const other = await listen(async (request) => {
    seen.push([request.headers.get("x-key"), request.headers.get("authorization"), await request.text()]);
    return new Response("arrived");
  });
  const server = await listen(async () => Response.redirect(other, 307));
  const open = (url) => createServerFetch({ name: "wiki", url, headers: { "x-key": "key" } }, { env: {} });
  // The public address is only the server's name here. Nothing is sent to it.
  await expect(open("https://198.18.0.1/mcp")(other)).rejects.toThrow(/private address/);
  const init = { method: "POST", body: "ping", headers: { authorization: "Bearer token" } };
  expect(await (await open(server)(server, init)).text()).toBe("arrived");
  expect(seen).toEqual([[null, null, "ping"]]);
});
