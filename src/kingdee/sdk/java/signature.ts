import { formatTypeArguments, markTypeVariable, type TypeUse, toSourceName } from "../declaration.ts";

export interface JavaType extends TypeUse {
  text: string;
}

const PRIMITIVES: Record<string, string> = {
  B: "byte",
  C: "char",
  D: "double",
  F: "float",
  I: "int",
  J: "long",
  S: "short",
  Z: "boolean",
  V: "void",
};

/** The name before a bound: `<K:Ljava/lang/Object;V:TK;>` declares K and V. */
const VARIABLE_DECLARATION = /[<;]([^:;<>/]+):/g;

/**
 * Reads descriptors and generic signatures (JVM specification 4.3 and 4.7.9.1) as Java source would spell them.
 * For example, `Ljava/util/List<[I>;` is `java.util.List<int[]>`.
 */
export class SignatureReader {
  #source: string;
  #position = 0;
  /** A method's own variables, which no subclass fills in. */
  #methodVariables: string[] = [];

  constructor(source: string) {
    this.#source = source;
  }

  readClass() {
    const variables = this.#readVariables();
    const parents: JavaType[] = [];
    while (this.#position < this.#source.length) parents.push(this.readType());
    return { variables, parents };
  }

  readMethod() {
    const declared = this.#source.startsWith("<") ? this.#source.slice(0, this.#source.indexOf("(")) : "";
    // A bound may name a variable that is declared after it.
    this.#methodVariables = [...declared.matchAll(VARIABLE_DECLARATION)].map(([, name = ""]) => name);
    const variables = this.#readVariables();

    const parameters: string[] = [];
    this.#accept("(");
    while (!this.#accept(")")) parameters.push(this.readType().text);
    const result = this.readType().text;

    const thrown: string[] = [];
    while (this.#accept("^")) thrown.push(this.readType().text);
    return { variables, parameters, result, thrown };
  }

  readType(): JavaType {
    const tag = this.#source.charAt(this.#position++);
    if (tag === "L") return this.#readClassType();
    return { id: "", arguments: [], text: this.#readOtherType(tag) };
  }

  #readOtherType(tag: string): string {
    if (tag === "[") return `${this.readType().text}[]`;
    if (tag === "*") return "?";
    if (tag === "+") return `? extends ${this.readType().text}`;
    if (tag === "-") return `? super ${this.readType().text}`;
    if (tag === "T") {
      const name = this.#readUntil(";");
      this.#position++;
      return this.#methodVariables.includes(name) ? name : markTypeVariable(name);
    }
    const primitive = PRIMITIVES[tag];
    if (!primitive) throw new Error("a malformed signature");
    return primitive;
  }

  #readClassType(): JavaType {
    const segments: JavaType[] = [];
    do {
      const id = this.#readUntil("<.;").replaceAll("/", ".");
      const typeArguments: string[] = [];
      if (this.#accept("<")) {
        while (!this.#accept(">")) typeArguments.push(this.readType().text);
      }
      segments.push({ id, arguments: typeArguments, text: toSourceName(id) + formatTypeArguments(typeArguments) });
    } while (this.#accept("."));
    this.#position++;
    return {
      id: segments.map(({ id }) => id).join("$"),
      arguments: segments.at(-1)?.arguments ?? [],
      text: segments.map(({ text }) => text).join("."),
    };
  }

  #readVariables() {
    const variables: { name: string; text: string }[] = [];
    if (!this.#accept("<")) return variables;
    while (!this.#accept(">")) {
      const name = this.#readUntil(":");
      const bounds: string[] = [];
      while (this.#accept(":")) {
        // The class bound is empty where there are only interface bounds, as in `T::Ljava/io/Closeable;`.
        const isEmpty = this.#source[this.#position] === ":";
        if (!isEmpty) bounds.push(this.readType().text);
      }
      const bound = bounds.join(" & ");
      variables.push({ name, text: bound === "java.lang.Object" ? name : `${name} extends ${bound}` });
    }
    return variables;
  }

  #accept(character: string): boolean {
    const found = this.#source[this.#position] === character;
    if (found) this.#position++;
    return found;
  }

  #readUntil(ends: string): string {
    const start = this.#position;
    while (!ends.includes(this.#source.charAt(this.#position))) this.#position++;
    if (this.#position >= this.#source.length) throw new Error("a malformed signature");
    return this.#source.slice(start, this.#position);
  }
}
