import { resolve } from "node:path";

/** The driver's parameters, by which the user of a URL's query is told from a `?` in its password. */
const QUERY_START = /\?(?:ssl\w*|user|password|host|port|options|application_name|uselibpqcompat)=/;
/** `postgres://me:a@b@host/db` gives `postgres://me:`, `a@b` and `@host/db`. */
const AROUND_PASSWORD = /^(\w+:\/\/[^:/]*:)(.*)(@[^@]*)$/s;
const CERTIFICATE_PATH = /(?<=[?&]ssl(?:rootcert|cert|key)=)[^&]+/g;

/**
 * The URLs that a `lessons.url` may stand for, the likelier first. Its password runs to the last `@`, so it may hold
 * `@ / # ?` as they are, which is how `{env:…}` fills it in. `%41` in it may be an escape or three characters.
 */
export function readPostgresUrl(written: string): [string, ...string[]] {
  const queryAt = QUERY_START.exec(written)?.index ?? written.length;
  const [, user, password, server] = AROUND_PASSWORD.exec(written.slice(0, queryAt)) ?? [];
  if (password === undefined) return [written];

  const withPassword = (plain: string) => user + encodeURIComponent(plain) + server + written.slice(queryAt);
  const unescaped = unescapePercents(password);
  return unescaped === password ? [withPassword(password)] : [withPassword(unescaped), withPassword(password)];
}

/** The driver would look for `sslrootcert=ca.crt` in the current folder, which the hook server does not share. */
export const resolveCertificatePaths = (url: string, dir: string): string =>
  url.replace(CERTIFICATE_PATH, (path) => encodeURIComponent(resolve(dir, unescapePercents(path))));

function unescapePercents(text: string): string {
  try {
    return decodeURIComponent(text);
  } catch {
    return text;
  }
}
