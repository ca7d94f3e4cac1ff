// Tells tests from code, and both from everything else, by a file's path.
import { posix } from "node:path";

/**
 * `test`: tests, fixtures, expected outputs and runner settings. `other`: build files, settings, data and documents.
 * Whatever is neither is `code`, so a language that kcode has never met still needs its proof.
 */
export type FileRole = "test" | "code" | "other";

const TEST_FOLDER =
  /(?:^|\/)(?:tests?|specs?|e2e|cypress|testdata|__(?:tests?|snapshots|mocks|fixtures)__|[^/]*[._-]tests?|tests?[_-][^/]*)\//i;
/** `FooTests/` and `integrationTest/`, but not `contest/`. */
const CAMEL_CASE_TEST_FOLDER = /[a-z](?:Tests?|TestFixtures)\//;
const TEST_NAME = /(?:^|[._-])tests?(?:[._-][^/]*)?\.\w+$|\.(?:snap|golden|feature|t)$/i;
/** `cart.spec.ts`, `app.e2e-spec.ts` and `cart_spec.rb`. A `spec.py` or a `product_spec.go` is the product. */
const SPEC_NAME = /\.(?:\w+-)?spec\.|[_-]spec\.(?:rb|lua|cr|js|coffee|sh)$/i;
const TEST_CLASS = /(?:Tests?|TestCase|[a-z\d]IT)\.\w+$|^Test[A-Z]\w*\.\w+$|Spec\.(?:groovy|scala|kt)$/;
/** Beside code these names are common words, so they count only for data. */
const EXPECTED_OUTPUT = /(?:^|[/._-])(?:fixtures?|snapshots?|expected|goldens?|baselines?|approved|verified)[/._-]/i;
const RUNNER_SETTINGS =
  /^(?:(?:jest|vitest|playwright|cypress|ava)\.(?:config|setup|workspace)\.|karma\.conf\.|setupTests\.|\.mocharc|\.rspec$|conftest\.py$|\.?pytest\.(?:ini|toml)$|tox\.ini$|noxfile\.py$|phpunit\.xml|testng\.xml$|xunit\.runner\.json$|junit-platform\.properties$)|\.runsettings$/;
/** Maven and Gradle keep the product here, whatever its classes are called. */
const MAIN_SOURCES = /(?:^|\/)src\/main\//;

const DOCUMENT = /\.(?:md|mdx|markdown|rst|adoc|txt|pdf|docx?|pptx?)$/i;
const DATA =
  /\.(?:json[c5l]?|ya?ml|toml|ini|cfg|conf|config|properties|env|xml|resx|csv|tsv|xlsx?|lock|sum|map|log|po|pot|dym|dymx|png|jpe?g|gif|svg|ico|webp|woff2?|ttf|zip|gz|jar|dll|typed|example|sample)$/i;
const BUILD_FILE =
  /\.(?:\w+proj|slnx?|props|targets|nuspec|gradle|gradle\.kts|cmake|mk|gemspec)$|^(?:setup\.py|go\.(?:mod|work)|MANIFEST\.in|Dockerfile.*)$|^\./;
/** A tool's settings, such as `rollup.config.js`. Among the sources, as Angular's `app.config.ts` is, it is the product. */
const TOOL_SETTINGS = /^(?!(?:.*\/)?(?:src|lib|app)\/).*\.config\.[cm]?[jt]s$/;

/** A file with no extension is code only if it is a script, which `firstBytes` tells. */
export function classifyPath(path: string, firstBytes?: Buffer): FileRole {
  const name = posix.basename(path);
  const isCode = name.includes(".")
    ? !(DOCUMENT.test(name) || DATA.test(name) || BUILD_FILE.test(name) || TOOL_SETTINGS.test(path))
    : firstBytes?.toString("latin1", 0, 2) === "#!";
  const outsideMain = path.split(MAIN_SOURCES)[0] ?? path;
  if (TEST_FOLDER.test(outsideMain) || CAMEL_CASE_TEST_FOLDER.test(outsideMain)) {
    // A test project's own build file changes with its dependencies, as any other does.
    return /\.\w+proj$/.test(name) ? "other" : "test";
  }
  if (RUNNER_SETTINGS.test(name)) return "test";
  if (MAIN_SOURCES.test(path)) return isCode ? "code" : "other";
  if (isCode) return [TEST_NAME, SPEC_NAME, TEST_CLASS].some((pattern) => pattern.test(name)) ? "test" : "code";
  return EXPECTED_OUTPUT.test(path) ? "test" : "other";
}

export const isRunnerSettings = (path: string): boolean => RUNNER_SETTINGS.test(posix.basename(path));

/** A file that holds test code, as against the data and the settings that tests use. */
export const isTestSource = (path: string): boolean =>
  classifyPath(path) === "test" &&
  !isRunnerSettings(path) &&
  !EXPECTED_OUTPUT.test(path) &&
  classifyPath(`file${posix.extname(path)}`) === "code";
