import { once } from "node:events";
import type { Server as HttpServer } from "node:http";
import { createServer, type ListenOptions, type Server } from "node:net";
import type { Network } from "./network.ts";

/** Listens for the sandbox's connections. The proxy is slow to load and most commands need none, so it waits for one. */
export async function listenAsProxy(network: Network, address: ListenOptions): Promise<Server> {
  let proxy: Promise<HttpServer> | undefined;
  const server = createServer({ pauseOnConnect: true, allowHalfOpen: true }, async (socket) => {
    socket.on("error", () => socket.destroy()).unref();
    proxy ??= import("./proxy.ts").then(({ createProxy }) => createProxy(network));
    (await proxy).emit("connection", socket);
    socket.resume();
  });
  await once(server.listen(address).unref(), "listening");
  return server;
}
