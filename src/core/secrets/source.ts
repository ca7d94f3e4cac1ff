import { isSecretsFile } from "../paths.ts";
import { countBefore } from "../sorted.ts";

/** What kind of text is being masked, as far as the path or the command that gave it tells. */
export interface TextOrigin {
  /** A file that exists to hold secrets, such as `.env`. It counts as settings too. */
  secrets: boolean;
  settings: boolean;
  code: boolean;
  /** The path or the command itself. */
  text: string;
}

// Other JSON files are left out: in a translation, "password" has a label as its value.
const SETTINGS_FILE =
  /\.(?:properties|config|settings|conf|cnf|cfg|ini|ya?ml|toml|tfvars|env)(?:\.(?:bak|orig|old|example|sample))?$|(?:cosmic|settings|config|secrets)[\w.-]{0,40}\.jsonc?$/i;
/** `locales/en.yml` and `messages_zh.properties` look like settings, but hold labels. */
const TRANSLATION =
  /(?:^|[\\/])(?:i18n|locales?|lang)[\\/]|messages[\w-]{0,20}\.properties$|_(?:zh|en)(?:_[A-Z]{2})?\.properties$/;
const CODE_FILE = /\.(?:java|kt|cs|vb|py|[cm]?[jt]sx?|vue|go|rs|rb|php|c|cpp|h|swift|scala)$/i;

/** The words of a path or a command that may be paths. */
export const splitPaths = (source: string): string[] => source.split(/[\s"'=:;|&<>()]+/).filter(Boolean);

export function describeSource(text = ""): TextOrigin {
  const paths = splitPaths(text).map((path) => path.slice(-200));
  const secrets = paths.some(isSecretsFile);
  const settings = secrets || paths.some((path) => SETTINGS_FILE.test(path) && !TRANSLATION.test(path));
  return { secrets, settings, code: paths.some((path) => CODE_FILE.test(path)), text };
}

/** How diff, head and grep say which file the lines that follow are from. */
const HEADING = /^(?:(?:\+\+\+|==>) (\S{1,300})|([^\s:]{1,300}):)/gm;

/** Tells which file each offset is from. That matters only where a command's output has both settings and code. */
export function locateSources(text: string, whole: TextOrigin): (offset: number) => TextOrigin {
  if (!whole.settings || !whole.code) return () => whole;
  const headings = Array.from(text.matchAll(HEADING), ({ index, 1: ofBlock, 2: ofLine }) => ({
    index,
    source: describeSource(ofBlock ?? ofLine),
  })).filter(({ source }) => source.settings || source.code);
  const offsets = headings.map(({ index }) => index);
  return (offset) => headings[countBefore(offsets, offset) - 1]?.source ?? whole;
}
