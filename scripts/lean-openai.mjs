// pi-ai calls two methods of the OpenAI SDK, whose client holds on to every other part of it. This plugin lets go of
// those parts, so that the bundler can leave them out of what each turn loads.
const UNUSED = {
  "client.mjs": [/^ +this\.(?!chat |responses )\w+ = new API\.\w+\(this\);$/gm, /^OpenAI\.(\w+) = \1;$/gm],
  "resources/chat/completions/completions.mjs": [/^ {4}(?:runTools|stream)\(body, options\) \{.*?^ {4}\}$/gms],
  "resources/responses/responses.mjs": [/^ {4}stream\(body, options\) \{.*?^ {4}\}$/gms],
};

// Touching one of these globals loads all of Node's own fetch, which runtime/model/direct.ts exists to avoid.
const FETCH_CLASSES = 'import { FormData, Headers, Response } from "@whatwg-node/node-fetch";\n';
// The SDK asks whether a request's body is a web stream, which loads those. It never is.
const WEB_STREAM = /globalThis\.ReadableStream/g;

export const leanOpenAi = {
  name: "lean-openai",
  transform: {
    filter: { id: /node_modules[\\/]openai[\\/]/ },
    handler(original, id) {
      const [, file] = id.replaceAll("\\", "/").split("node_modules/openai/");
      const code = (UNUSED[file] ?? []).reduce((source, unused) => {
        if (!source.match(unused))
          throw new Error(`openai/${file} no longer has ${unused}; update scripts/lean-openai.mjs`);
        return source.replace(unused, "");
      }, original);
      const lean = file === "client.mjs" ? code.replace(WEB_STREAM, "undefined") : code;
      return { code: file.startsWith("resources/") ? lean : FETCH_CLASSES + lean, moduleSideEffects: false };
    },
  },
};
