// Decides whether a connection to PostgreSQL is encrypted.

/** No host at all, a loopback address, or the folder of a Unix socket. */
export const isThisMachine = (host: string): boolean =>
  /^(?:|localhost|127(?:\.\d+){3}|\[?::1\]?|(?:\/|%2f).*)$/i.test(host);

/** The driver has modes that encrypt without checking who answers, and by default it does not encrypt at all. */
export function chooseSslMode(host: string, asked: string | null | undefined): "disable" | "verify-full" {
  const plain = asked ? ["disable", "0", "false"].includes(asked) : isThisMachine(host);
  return plain ? "disable" : "verify-full";
}

/** The URL, with the `sslmode` that `chooseSslMode` gives for it. */
export function withSslMode(written: URL, env: NodeJS.ProcessEnv): string {
  const url = new URL(written);
  const asked = url.searchParams.get("sslmode") ?? url.searchParams.get("ssl") ?? env.PGSSLMODE;
  const host = url.searchParams.get("host") || url.hostname || env.PGHOST || "";
  // A URL that names a certificate asks for TLS, also on this machine.
  const namesCertificate = url.searchParams.has("sslrootcert") || url.searchParams.has("sslcert");
  url.searchParams.set("sslmode", chooseSslMode(host, asked ?? (namesCertificate ? "verify-full" : undefined)));
  url.searchParams.delete("ssl");
  return url.href;
}
