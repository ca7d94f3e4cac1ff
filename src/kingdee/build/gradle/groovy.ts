export const GROOVY_STRING = /"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?/;
const COMMENT_OR_STRING = new RegExp(`//.*|/\\*[^]*?(?:\\*/|$)|${GROOVY_STRING.source}`, "g");

/** Removes a Groovy script's comments but keeps their line ends, so that every line keeps its number. */
export const stripComments = (script: string): string =>
  script.replace(COMMENT_OR_STRING, (token) => (token.startsWith("/") ? token.replace(/[^\n]/g, "") : token));
