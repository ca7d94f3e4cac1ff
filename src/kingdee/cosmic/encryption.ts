/** No host at all, a loopback address, or the folder of a Unix socket. */
export const isThisMachine = (host: string): boolean =>
  /^(?:|localhost|127(?:\.\d+){3}|\[?::1\]?|(?:\/|%2f).*)$/i.test(host);

/** The driver has modes that encrypt without checking who answers, and by default it does not encrypt at all. */
export function chooseSslMode(host: string, asked: string | null | undefined): "disable" | "verify-full" {
  const plain = asked ? ["disable", "0", "false"].includes(asked) : isThisMachine(host);
  return plain ? "disable" : "verify-full";
}
