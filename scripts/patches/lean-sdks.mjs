// Keeps the providers' SDKs from loading Node's own fetch, which src/core/http.ts exists to avoid.
import { matchPackageFiles, patchPackage } from "./patch.mjs";

/** Touching one of the globals with these names loads all of Node's fetch, so the SDKs get those of kcode's client. */
const FETCH_CLASSES = 'import { FormData, Headers, Response } from "@whatwg-node/node-fetch";\n';

const replaceFetchClasses = {
  name: "replace fetch classes",
  transform: {
    filter: { id: [matchPackageFiles("openai"), matchPackageFiles("@anthropic-ai/sdk")] },
    handler(code, id) {
      // The API's resources use none of them, and have types of their own with those names.
      const isResource = /[\\/]resources[\\/]/.test(id);
      return { code: isResource ? code : FETCH_CLASSES + code, moduleSideEffects: false };
    },
  },
};

/** pi-ai calls two methods of the OpenAI SDK. Once its client lets go of the other parts, the bundler leaves them out. */
const dropUnusedOpenAi = patchPackage("openai", {
  "client.mjs": [
    [/^ +this\.(?!chat |responses )\w+ = new API\.\w+\(this\);$/gm, ""],
    [/^OpenAI\.(\w+) = \1;$/gm, ""],
    // The client asks whether a request's body is a web stream, which loads those. It never is.
    [/globalThis\.ReadableStream/g, "undefined"],
  ],
  "resources/chat/completions/completions.mjs": [[/^ {4}(?:runTools|stream)\(body, options\) \{.*?^ {4}\}$/gms, ""]],
  "resources/responses/responses.mjs": [[/^ {4}stream\(body, options\) \{.*?^ {4}\}$/gms, ""]],
});

export const leanSdks = [dropUnusedOpenAi, replaceFetchClasses];
