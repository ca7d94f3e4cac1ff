import type { Node, SourceFile } from "./tree.ts";

/** Makes a function work out each answer once. */
export function cached<Key, Value>(work: (key: Key) => Value): (key: Key) => Value {
  const answers = new Map<Key, Value>();
  return (key) => {
    if (!answers.has(key)) answers.set(key, work(key));
    return answers.get(key) as Value;
  };
}

let cacheCount = 0;

/** Like `cached`, for a function of a file and perhaps of a key. The answers are dropped with the file. */
export function cachedPerFile<Value, Key = void>(work: (file: SourceFile, key: Key) => Value) {
  const slot = cacheCount++;
  return (file: SourceFile, key: Key): Value => {
    file.caches[slot] ??= new Map();
    const answers = file.caches[slot] as Map<Key, Value>;
    const known = answers.get(key);
    if (known !== undefined || answers.has(key)) return known as Value;

    const answer = work(file, key);
    answers.set(key, answer);
    return answer;
  };
}

/** Like `cached`, for a function of a node. */
export function cachedPerNode<Value>(work: (node: Node) => Value): (node: Node) => Value {
  const answer = cachedPerFile((_, node: Node) => work(node));
  return (node) => answer(node.file, node);
}
