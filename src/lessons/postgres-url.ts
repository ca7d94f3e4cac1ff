/** The driver's parameters, by which the start of a URL's query is told from a `?` in its password. */
const QUERY = /\?(?:ssl\w*|user|password|host|port|options|application_name|uselibpqcompat)=/;

/**
 * The URLs that a `lessons.url` may stand for, the likelier first. Its password runs to the last `@`, so it may hold
 * `@ / # ?` as they are, which is how `{env:…}` fills it in. `%41` in it may be an escape or three characters.
 */
export function readPostgresUrl(written: string): [string, ...string[]] {
  const queryAt = QUERY.exec(written)?.index ?? written.length;
  const [, start, password, place] = /^(\w+:\/\/[^:/]*:)(.*)(@[^@]*)$/s.exec(written.slice(0, queryAt)) ?? [];
  if (password === undefined) return [written];
  const withPassword = (plain: string) => start + encodeURIComponent(plain) + place + written.slice(queryAt);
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
