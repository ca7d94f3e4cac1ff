// The public address in these tests is only ever an answer to a look-up. Nothing is sent to it.
import { expect, test } from "vitest";
import { createServerFetch } from "../../src/mcp/fetch.ts";
import { listen } from "./http.ts";

const PUBLIC = [{ address: "198.18.0.1", family: 4 }];
const LOOPBACK = [{ address: "127.0.0.1", family: 4 }];

/** A service on loopback, with its address under any name. */
async function listenPrivately() {
  const visits = [];
  const url = await listen(async (request) => {
    visits.push(request.url);
    return new Response("inside");
  });
  return { visits, at: (name) => url.replace("127.0.0.1", name) };
}

const open = (url, resolve) => createServerFetch({ name: "wiki", url, headers: {} }, { env: {} }, resolve);

test("a public server's login service is checked by the look-up that the connection uses", async () => {
  const inside = await listenPrivately();
  const lookups = [];
  const send = open("https://mcp.example.test/", async (name) => {
    lookups.push(name);
    return name === "mcp.example.test" ? PUBLIC : LOOPBACK;
  });
  await expect(send(inside.at("login.example.test"))).rejects.toThrow(/private address/);
  expect([lookups, inside.visits]).toEqual([["mcp.example.test", "login.example.test"], []]);
});

test("a public server that points its own name at a private address reaches nothing", async () => {
  const inside = await listenPrivately();
  const answers = [PUBLIC];
  const send = open(inside.at("mcp.example.test"), async () => answers.shift() ?? LOOPBACK);
  for (const name of ["127.0.0.1", "mcp.example.test", "127.0.0.1"]) {
    await expect(send(inside.at(name))).rejects.toThrow(/private address/);
  }
  expect(inside.visits).toEqual([]);
});

test("a company's server under a public-looking name may lead to its private login service", async () => {
  const inside = await listenPrivately();
  const send = open(inside.at("mcp.example.test"), async () => LOOPBACK);
  for (const name of ["mcp.example.test", "login.example.test"]) {
    expect(await (await send(inside.at(name))).text()).toBe("inside");
  }
});

test("the headers of an https server are not sent to its http address", async () => {
  const url = await listen(async ({ headers }) => new Response(headers.get("x-key") ?? "no key"));
  async function askAs(server) {
    const send = createServerFetch({ name: "wiki", url: server, headers: { "x-key": "key" } }, { env: {} });
    return (await send(url)).text();
  }
  expect([await askAs(url), await askAs(url.replace("http:", "https:"))]).toEqual(["key", "no key"]);
});

test("an event stream may bring more than the limit of one message", async () => {
  const events = `data: ${"x".repeat(2 ** 20)}\r\n\r\n`.repeat(70);
  const url = await listen(() => new Response(events, { headers: { "content-type": "text/event-stream" } }));
  const response = await open(url)(url);
  expect((await response.text()).length).toBe(events.length);
});
