import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { openLessons } from "../../src/lessons/store.ts";
import { certificate, OPENSSL } from "../kingdee/cosmic/certificate.ts";
import { sandbox } from "../support/kcode.ts";
import { INITDB, startPostgres } from "../support/postgres.ts";
import { addLesson, PROXY } from "./samples.ts";

describe.skipIf(!INITDB || !OPENSSL)("a team's server", () => {
  let server;
  let tls;
  beforeAll(async () => {
    tls = certificate();
    server = await startPostgres({ tls });
    await server.query("CREATE ROLE guest LOGIN PASSWORD 'guest-password'");
  });
  afterAll(() => server?.stop());

  const at = (url) => sandbox({ "ca.crt": tls.cert }, { settings: { lessons: { url } } });
  const asGuest = (url) => url.replace(/\/\/.*@/, "//guest:guest-password@");

  test.each([
    ["a wrong password", (url) => url.replace("pg-test", "wrong-secret"), /28P01.*the password in lessons\.url/],
    ["no password", (url) => url.replace(/:pg-test.*@/, "@"), /Check the user and the password/],
    ["a wrong password with @ and /", (url) => url.replace("pg-test", "a@wrong-secret/1#"), /127\.0\.0\.1.*28P01/],
    ["a missing database", (url) => `${url}x`, /no such database/],
    ["a user with no rights", asGuest, /42501.*owner/],
    ["an unknown certificate", (url) => `${url}?sslmode=require`, /sslrootcert/],
  ])("%s is named in one line, with its remedy", async (_, change, message) => {
    const { code, stderr } = await (await at(change(server.url))).kcode("lessons", "list");
    expect([code, stderr.trim().split("\n")]).toEqual([1, [expect.stringMatching(message)]]);
    expect(stderr).not.toMatch(/wrong-secret|pg-test/);
  });

  test.each([
    ["p@ss/w#rd?x=1:", "p@ss/w#rd?x=1:"],
    ["Kd%2024", "Kd%2024"],
    ["100%", "100%"],
    ["a/b", "a%2Fb"],
  ])("the password %s works from a variable that holds %s", async (password, variable) => {
    const { url, query } = await server.createDatabase();
    const user = `user${Buffer.from(password).toString("hex")}`;
    await query(`CREATE ROLE ${user} LOGIN SUPERUSER PASSWORD '${password}'`);
    const box = await at(`${url.replace(/\/\/.*@/, `//${user}:{env:LESSONS_PASSWORD}@`)}?application_name=a@b`);
    box.env.LESSONS_PASSWORD = variable;
    expect(await addLesson(box, PROXY)).toMatchObject({ code: 0, added: true });
  });

  test("the host may be given in the query alone", async () => {
    const url = server.url.replace(/@.*/, `@/postgres?host=${server.host}&port=${server.port}`);
    expect(await addLesson(await at(url), PROXY)).toMatchObject({ added: true });
  });

  // This spelling leads to the test's server, and kcode takes it for another machine.
  const asRemote = (url) => url.replace("127.0.0.1", "127.1");

  test("another machine gets nothing without verified TLS, unless the URL turns that off", async () => {
    const plain = await startPostgres();
    onTestFinished(plain.stop);
    const list = async (url) => (await at(asRemote(url))).kcode("lessons", "list");
    expect((await list(server.url)).stderr).toContain("sslrootcert");
    expect((await list(plain.url)).stderr).toContain("?sslmode=disable");
    expect(await addLesson(await at(`${asRemote(plain.url)}?sslmode=disable`), PROXY)).toMatchObject({ added: true });
  });

  test("a second user adds over TLS, with the rights that the docs grant", async () => {
    const { url, query } = await server.createDatabase();
    await (await at(url)).kcode("lessons", "list");
    await query(`GRANT ALL ON kcode_lessons, kcode_lessons_format, kcode_lessons_place_seq TO guest`);
    const box = await at(`${asGuest(url)}?sslmode=verify-full&sslrootcert=ca.crt`);
    expect(await addLesson(box, PROXY)).toMatchObject({ code: 0, added: true });
  });

  test("a certificate's relative path is the project's, whatever the current folder", async () => {
    const { url } = await server.createDatabase();
    const box = await at(`${url}?sslmode=verify-full&sslrootcert=证书 1/ca.crt`);
    box.write("证书 1/ca.crt", tls.cert);
    const lessons = await openLessons(await box.open(), () => {});
    onTestFinished(() => lessons.close());
    expect(await lessons.search("proxy", { scope: "project", limit: 1 })).toEqual([]);
  });
});
