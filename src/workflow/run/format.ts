// Small formats that read the same in every language.
/** "a, b, c (+12)": a list for one line of a message, in any language. */
export const listBriefly = (items: readonly string[], most = 5): string =>
  items.slice(0, most).join(", ") + (items.length > most ? ` (+${items.length - most})` : "");

/** A path as it is typed after a command. */
export const quoteIfSpaced = (path: string): string => (/\s/.test(path) ? `"${path}"` : path);

/** "2027-01-02 08:15", in local time. */
export const formatLocalTime = (at: number): string =>
  new Date(at - new Date(at).getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace("T", " ");
