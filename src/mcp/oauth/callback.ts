import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { type Language, localize } from "../../core/language.ts";
import { m } from "../messages.ts";

/** Listens on loopback for the browser's return from a login. Port 0 takes a free one. */
export async function listenForCallback(port: number, language: Language) {
  const state = randomBytes(16).toString("hex");
  const server = createServer();
  const answer = new Promise<URLSearchParams>((resolve) => {
    server.on("request", (request, response) => {
      const params = URL.parse(request.url ?? "", "http://127.0.0.1")?.searchParams;
      // Any page can make a browser call this port, but only the login service knows the state.
      if (params?.get("state") !== state) return void response.writeHead(400).end();
      response.writeHead(200, { "content-type": "text/plain; charset=utf-8" });
      response.end(localize(m.returnToKcode, language), () => resolve(params));
    });
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return {
    state,
    answer,
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/callback`,
    close: () => server.close().closeAllConnections(),
  };
}
