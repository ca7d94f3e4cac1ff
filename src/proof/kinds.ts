// Tells tests from code, and both from everything else, by a file's path.
import { posix } from "node:path";

/**
 * `test`: tests, fixtures, expected outputs and runner settings. `other`: build files, settings, data and documents.
 * Whatever is neither is `code`, so a language that kcode has never met still needs its proof.
 */
export type FileRole = "test" | "code" | "other";

/** `test/`, `__tests__/`, `Plugin.Tests/` and `test_data/`. */
const TEST_FOLDER =
  /(?:^|\/)(?:tests?|specs?|e2e|cypress|testdata|__(?:tests?|snapshots|mocks|fixtures)__|[^/]*[._-]tests?|tests?[_-][^/]*)\//i;
/** `FooTests/` and `integrationTest/`, but not `contest/`. */
const CAMEL_CASE_TEST_FOLDER = /[a-z](?:Tests?|TestFixtures)\//;
/** `calc_test.go`, `test_calc.py`, `a.test.ts` and `a.snap`, but not `latest.py`. */
const TEST_NAME = /(?:^|[._-])tests?(?:[._-][^/]*)?\.\w+$|\.(?:snap|golden|feature|t)$/i;
/** `cart.spec.ts`, `app.e2e-spec.ts` and `cart_spec.rb`. A `spec.py` or a `product_spec.go` is the product. */
const SPEC_NAME = /\.(?:\w+-)?spec\.|[_-]spec\.(?:rb|lua|cr|js|coffee|sh)$/i;
/** `OrderTest.java`, `OrderIT.java` and `TestOrder.cs`, but not `AUDIT.java`. */
const TEST_CLASS = /(?:Tests?|TestCase|[a-z\d]IT)\.\w+$|^Test[A-Z]\w*\.\w+$|Spec\.(?:groovy|scala|kt)$/;
/** `fixtures/sum.txt` and `out.expected.json`. Code uses these words too, so they count only for data. */
const EXPECTED_OUTPUT = /(?:^|[/._-])(?:fixtures?|snapshots?|expected|goldens?|baselines?|approved|verified)[/._-]/i;
/** `vitest.config.ts`, `conftest.py` and the like, which decide what a test runner runs. */
const RUNNER_SETTINGS =
  /^(?:(?:jest|vitest|playwright|cypress|ava)\.(?:config|setup|workspace)\.|karma\.conf\.|setupTests\.|\.mocharc|\.rspec$|conftest\.py$|\.?pytest\.(?:ini|toml)$|tox\.ini$|noxfile\.py$|phpunit\.xml|testng\.xml$|xunit\.runner\.json$|junit-platform\.properties$)|\.runsettings$/;
/** Maven and Gradle keep the product here, whatever its classes are called. */
const MAIN_SOURCES = /(?:^|\/)src\/main\//;

const DOCUMENT = /\.(?:md|mdx|markdown|rst|adoc|txt|pdf|docx?|pptx?)$/i;
const DATA =
  /\.(?:json[c5l]?|ya?ml|toml|ini|cfg|conf|config|properties|env|xml|resx|csv|tsv|xlsx?|lock|sum|map|log|po|pot|dym|dymx|png|jpe?g|gif|svg|ico|webp|woff2?|ttf|zip|gz|jar|dll|typed|example|sample)$/i;
/** `a.csproj`, `build.gradle`, `setup.py`, and any name that starts with a dot. */
const BUILD_FILE =
  /\.(?:\w+proj|slnx?|props|targets|nuspec|gradle|gradle\.kts|cmake|mk|gemspec)$|^(?:setup\.py|go\.(?:mod|work)|MANIFEST\.in|Dockerfile.*)$|^\./;
/**
 * A tool's settings, such as `rollup.config.js`. Among the sources, as Angular's `app.config.ts` is, it is the product.
 */
const TOOL_SETTINGS = /^(?!(?:.*\/)?(?:src|lib|app)\/).*\.config\.[cm]?[jt]s$/;

/** `firstBytes` tell whether a file with no extension is a script. */
export function classifyPath(path: string, firstBytes?: Buffer): FileRole {
  const name = posix.basename(path);
  const isCode = looksLikeCode(path, firstBytes);
  // A package called `test` below src/main/ is the product, so only the folders above that are looked at.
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

function looksLikeCode(path: string, firstBytes: Buffer | undefined): boolean {
  const name = posix.basename(path);
  if (!name.includes(".")) return firstBytes?.toString("latin1", 0, 2) === "#!";
  return ![DOCUMENT, DATA, BUILD_FILE].some((pattern) => pattern.test(name)) && !TOOL_SETTINGS.test(path);
}

export const isRunnerSettings = (path: string): boolean => RUNNER_SETTINGS.test(posix.basename(path));

/** A file that holds test code, as against the data and the settings that tests use. */
export const isTestSource = (path: string): boolean =>
  classifyPath(path) === "test" &&
  !isRunnerSettings(path) &&
  !EXPECTED_OUTPUT.test(path) &&
  classifyPath(`file${posix.extname(path)}`) === "code";
