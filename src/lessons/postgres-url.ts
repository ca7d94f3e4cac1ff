/** The driver's parameters, by which the user of a URL's query is told from a `?` in its password. */
const QUERY_START = /\?(?:ssl\w*|user|password|host|port|options|application_name|uselibpqcompat)=/;
/** `postgres://me:a@b@host/db` gives `postgres://me:`, `a@b` and `@host/db`. */
const AROUND_PASSWORD = /^(\w+:\/\/[^:/]*:)(.*)(@[^@]*)$/s;

/**
 * The URLs that a `lessons.url` may stand for, the likelier first. Its password runs to the last `@`, so it may hold
 * `@ / # ?` as they are, which is how `{env:…}` fills it in. `%41` in it may be an escape or three characters.
 */
export function readPostgresUrl(written: string): [string, ...string[]] {
  const queryAt = QUERY_START.exec(written)?.index ?? written.length;
  const [, user, password, server] = AROUND_PASSWORD.exec(written.slice(0, queryAt)) ?? [];
  if (password === undefined) return [written];

  const withPassword = (plain: string) => user + encodeURIComponent(plain) + server + written.slice(queryAt);
  const unescaped = unescapePassword(password);
  return unescaped === password ? [withPassword(password)] : [withPassword(unescaped), withPassword(password)];
}

function unescapePassword(password: string): string {
  try {
    return decodeURIComponent(password);
  } catch {
    return password;
  }
}
