import { expect, test } from "vitest";
import { fetchThrough, readProxies } from "../../src/core/http.ts";

test.each([
  [{ HTTPS_PROXY: "127.0.0.1:7890" }, "http://127.0.0.1:7890"],
  [{ https_proxy: "socks5h://127.0.0.1:1080", HTTPS_PROXY: "http://127.0.0.1:1" }, "socks5://127.0.0.1:1080"],
  [{ NO_PROXY: "*" }, undefined],
])("%j names the proxy %s", (env, address) => {
  expect(readProxies(env)?.httpsProxy).toBe(address);
});

test.each(["http://[bad", "http://dom\\u:p#ss%word@127.0.0.1:1"])(
  "the proxy %s is refused without being quoted",
  async (HTTP_PROXY) => {
    await expect(fetchThrough(readProxies({ HTTP_PROXY }))).rejects.toMatchObject({
      reason: "invalid_project_config",
      message: expect.stringMatching(/^HTTPS_PROXY or HTTP_PROXY cannot be used/),
    });
  },
);
