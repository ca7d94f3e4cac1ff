import type { Client, RequestOptions } from "@modelcontextprotocol/client";
import type { Failure } from "../core/failure.ts";
import type { Phrase } from "../core/language.ts";

/** How a client reaches its server. */
export interface ServerLink {
  /** Agrees on the current revision of the protocol, or else on an older one. */
  connect(client: Client, options: RequestOptions): Promise<void>;
  /** The failure, where the error shows that the server turned the request away before running it. */
  findRefusal?(error?: unknown): Failure | undefined;
  /** What is known of why it broke. */
  explain(error?: unknown): Phrase;
  close(): Promise<void>;
}
