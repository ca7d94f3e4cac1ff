import { once } from "node:events";
import { mkdirSync, readdirSync, readlinkSync, symlinkSync, utimesSync } from "node:fs";
import { createServer } from "node:net";
import { describe, expect, it, onTestFinished } from "vitest";
import { quoteForBash } from "../../../src/workspace/shell/here-documents.ts";
import { HAS_SANDBOX, sandboxed } from "./support.ts";

describe.skipIf(!HAS_SANDBOX)("files in the sandbox", () => {
  it("writes the project, a private /tmp that lasts, and sandbox.writable", async () => {
    const p = await sandboxed({ "../shared/a": "" }, { git: true, settings: { sandbox: { writable: ["../shared"] } } });
    const marker = `/tmp/marker-${process.pid}`;
    const commit = "git add -A && git -c user.name=a -c user.email=a@example.com commit -qm made";
    const first = await p.run(`echo a > made.txt && echo b > ../shared/b && echo c > ${marker} && ${commit}`);
    expect(first).toMatchObject({ code: 0, output: "", blocked: undefined });
    expect([p.git("show", "--name-only", "--format="), p.has("../shared/b"), p.has(marker)]).toEqual([
      "made.txt\n",
      true,
      false,
    ]);
    expect((await p.run(`cat ${marker}; id -u`)).output).toBe(`c\n${process.getuid()}\n`);
  });

  it("changes nothing outside, and none of the files that steer git, kcode or a model", async () => {
    const guarded = [
      "../out",
      "../user/.profile",
      "../home/x",
      "kcode.jsonc",
      "AGENTS.md",
      "a/b/CLAUDE.md",
      ".kcode/commands/x.md",
      ".env",
    ];
    const p = await sandboxed(Object.fromEntries(guarded.map((path) => [path, "{}"])), { git: true });
    for (const path of [...guarded, ".git/config", ".git/hooks/pre-commit"]) {
      const { code, blocked } = await p.run(`echo changed >> ${path}`);
      expect([code, blocked], path).toEqual([1, expect.stringContaining("The sandbox")]);
    }
    await p.run("mv .git moved; mv a moved; rm -rf AGENTS.md .kcode");
    expect([p.has("moved"), ...guarded.map(p.read)]).toEqual([false, ...guarded.map(() => "{}")]);
  });

  it("takes out the settings and instructions that a command creates, and keeps them", async () => {
    const p = await sandboxed({ "rules.md": "old", "src/a": "" }, { git: true });
    symlinkSync("rules.md", p.at("CLAUDE.md"));
    const made = ["AGENTS.md", "src/AGENTS.md", ".git/commondir", ".kcode/commands/x.md"];
    const { blocked } = await p.run(
      `mkdir -p .kcode/commands; rm CLAUDE.md; echo planted | tee CLAUDE.md ${made.join(" ")}`,
    );
    expect([made.filter(p.has), readlinkSync(p.at("CLAUDE.md"))]).toEqual([[], "rules.md"]);
    expect(p.read(/create AGENTS.md, .* moved to (.*)\. If/.exec(blocked)[1])).toBe("planted\n");
    await p.run("git init -q clone && touch clone/AGENTS.md && mkdir dist && touch dist/SKILL.md");
    expect(["clone/.git/config", "clone/AGENTS.md", "dist/SKILL.md"].every(p.has)).toBe(true);
  });

  it("puts no stand-in into the project, even while a command runs", async () => {
    const p = await sandboxed({ "a.txt": "" });
    process.cwd = ((cwd) => {
      onTestFinished(() => Object.assign(process, { cwd }));
      return () => p.dir;
    })(process.cwd);
    expect([(await p.run("ls -A")).output, readdirSync(p.dir)]).toEqual(["a.txt\n", ["a.txt"]]);
  });

  it("reads no secrets file, credential or file of kcode's, and a tool's settings only masked", async () => {
    const hidden = [
      ".env",
      "deep/er/server.key",
      '[it\'s] "$a".pem',
      "../.env",
      "../user/.ssh/id",
      "../user/.kube/config",
      "../home/key",
    ];
    const p = await sandboxed({
      ...Object.fromEntries(hidden.map((path) => [path, "Zq7madeUp91x"])),
      "../user/.npmrc":
        "registry=https://mirror.example.com\n//mirror.example.com/:_authToken=Zq7madeUp91xZq7madeUp91x\n",
      "venv/site-packages/certifi/cacert.pem": "public",
    });
    const { output, blocked } = await p.run(`cat ${hidden.map(quoteForBash).join(" ")} ~/.npmrc venv/*/*/*.pem`);
    expect(output).not.toContain("madeUp");
    expect(output).toMatch(/registry=https:\/\/mirror.*public/s);
    expect(blocked).toMatch(/hides .*\.env.*deep\/er\/server\.key/);
    p.write("deep/er/.env.local", "Zq7madeUp91x");
    expect((await p.run("cat deep/er/.env.local")).output).not.toContain("madeUp");
  });

  it("lets git commit beside a tracked secrets file, which stays hidden and unchanged", async () => {
    const p = await sandboxed(
      { "a.txt": "a", ".env": "Zq7madeUp91x", ".npmrc": "save-exact=true\n", "hooks/a": "" },
      { git: true },
    );
    // Git reads a file that is as new as its index.
    utimesSync(p.at(".env"), 1000, 1000);
    p.git("config", "core.hooksPath", "hooks");
    p.git("status");
    const commit = "git -c user.name=a -c user.email=a@example.com commit -qam b";
    const { output } = await p.run(
      `cat .npmrc .env 2>/dev/null; touch hooks/pre-commit 2>/dev/null; echo b > a.txt; git add -A && ${commit}`,
    );
    expect([output, p.git("show", "--name-only", "--format="), p.git("status", "-s")]).toEqual([
      "save-exact=true\n",
      "a.txt\n",
      "",
    ]);
  });

  it("has sockets of its own, and none of the machine's", async () => {
    const p = await sandboxed();
    const server = createServer((socket) => socket.end("from outside"));
    await once(server.listen(p.at("../user/service.sock")), "listening");
    onTestFinished(() => void server.close());
    const own = "socat UNIX-LISTEN:/tmp/s EXEC:'echo own' & socat -u UNIX-CONNECT:/tmp/s,retry=500,interval=0.02 -";
    const { output } = await p.run(`socat -u UNIX-CONNECT:$HOME/service.sock - 2>/dev/null; ls /run; ${own}`);
    expect(output).toBe("own\n");
  });

  it("overlays a cache: the user's files are seen, even new ones, and never written", async () => {
    const p = await sandboxed({ "../user/.npm/old": "old\n" });
    expect((await p.run("echo mine >> ~/.npm/old; ls ~/.npm/new")).code).toBe(2);
    p.write("../user/.npm/new", "new\n");
    await expect
      .poll(async () => (await p.run("cat ~/.npm/old ~/.npm/new")).output, { timeout: 30_000 })
      .toBe("old\nmine\nnew\n");
    expect(p.read("../user/.npm/old")).toBe("old\n");
    const isolated = { sandbox: { isolated: true } };
    expect((await p.run("echo more >> ~/.npm/old; cat ~/.npm/old", isolated)).output).toBe("old\nmine\nmore\n");
    expect((await p.run("cat ~/.npm/old", isolated)).output).toBe("old\nmine\n");
    const holders = readdirSync(`${p.project.stateDir}/sandbox`).filter((name) => name.startsWith("kcode-sandbox-"));
    expect(holders).toHaveLength(1);
  });

  it("gives a private folder for a cache that the user does not have, which experiments see and do not change", async () => {
    const p = await sandboxed();
    const append = (word) => `mkdir -p "$npm_config_cache"; cd "$npm_config_cache"; echo ${word} >> a; cat a`;
    await p.run(append("kept"));
    expect((await p.run(append("lost"), { sandbox: { isolated: true } })).output).toBe("kept\nlost\n");
    expect([(await p.run(append("more"))).output, p.has("../user/.npm")]).toEqual(["kept\nmore\n", false]);
  });

  it("writes a copy in place of the project, or what a wrapper mounts there", async () => {
    const p = await sandboxed({ "a.txt": "real\n", "../copy/a.txt": "copy\n", ".env": "Zq7madeUp91x" });
    const sandbox = { isolated: true };
    const inCopy = await p.run(`echo x >> a.txt; echo x >> '${p.at("a.txt")}'`, { sandbox, cwd: p.at("../copy") });
    expect([inCopy.code, p.read("../copy/a.txt")]).toEqual([1, "copy\nx\n"]);
    mkdirSync(p.at("../work"));
    const mount = `mount -t overlay o -o "lowerdir=$0,upperdir=$1/copy,workdir=$1/work,userxattr" "$0"; shift; exec "$@"`;
    const wrapper = { file: "/usr/bin/unshare", args: ["-Urm", "sh", "-ec", mount, p.dir, p.root] };
    const mounted = await p.run("echo y >> a.txt; cat a.txt .env 2>/dev/null; id -u", { sandbox, wrapper });
    expect([mounted.output, p.read("a.txt")]).toEqual([`copy\nx\ny\n${process.getuid()}\n`, "real\n"]);
  });
});

it("refuses to run where there is no sandbox, and says what to install", async () => {
  const p = await sandboxed({}, { env: { PATH: "/nowhere" } });
  await expect(p.run("echo x > made")).rejects.toThrow(/no sandbox.*apt install.*bubblewrap socat/);
  expect(p.has("made")).toBe(false);
});
