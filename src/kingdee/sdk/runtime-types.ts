import type { Declaration, DeclaredMember } from "./declaration.ts";

/**
 * The JDK and .NET are not part of the SDK, yet nearly every type ends in one of these few, whose members are the
 * same in every release. Knowing them is what lets a list of members be complete.
 */
const MEMBERS: Record<string, string[]> = {
  "java.lang.Object": [
    "public final java.lang.Class<?> getClass()",
    "public int hashCode()",
    "public boolean equals(java.lang.Object)",
    "protected java.lang.Object clone() throws java.lang.CloneNotSupportedException",
    "public java.lang.String toString()",
    "public final void notify()",
    "public final void notifyAll()",
    "public final void wait() throws java.lang.InterruptedException",
    "public final void wait(long) throws java.lang.InterruptedException",
    "public final void wait(long, int) throws java.lang.InterruptedException",
    "protected void finalize() throws java.lang.Throwable",
  ],
  "java.io.Serializable": [],
  "java.lang.Cloneable": [],
  "java.util.EventListener": [],
  "java.lang.AutoCloseable": ["public abstract void close() throws java.lang.Exception"],
  "java.io.Closeable": ["public abstract void close() throws java.io.IOException"],
  "java.util.EventObject": ["protected java.lang.Object source", "public java.lang.Object getSource()"],
  "System.Object": [
    "public virtual bool Equals(object)",
    "public static bool Equals(object, object)",
    "public virtual int GetHashCode()",
    "public System.Type GetType()",
    "public virtual string ToString()",
    "public static bool ReferenceEquals(object, object)",
    "protected object MemberwiseClone()",
  ],
  "System.ValueType": [],
  "System.EventArgs": ["public static readonly System.EventArgs Empty"],
  "System.IDisposable": ["public abstract void Dispose()"],
  "System.ICloneable": ["public abstract object Clone()"],
};

/** A member's name and its parameter list, if it has one: "public void wait(long, int)" gives "wait" and "long, int". */
const NAME_AND_PARAMETERS = /(\w+)(?:\((.*)\)|$)/;

export function findRuntimeType(
  id: string,
): Pick<Declaration, "variables" | "parents" | "contracts" | "members"> | undefined {
  if (!Object.hasOwn(MEMBERS, id)) return undefined;

  const root = id.startsWith("System.") ? "System.Object" : "java.lang.Object";
  const members = (MEMBERS[id] ?? []).map(parseMember);
  return { variables: [], parents: [{ id: root, arguments: [] }], contracts: [], members };
}

function parseMember(signature: string): DeclaredMember {
  const [, name = "", parameterList] = signature.match(NAME_AND_PARAMETERS) ?? [];
  if (parameterList === undefined) return { name, kind: "field", signature, identities: [name] };

  // The first identity has the Java reader's form, and the second the .NET reader's.
  const parameters = parameterList.replaceAll(" ", "");
  return { name, kind: "method", signature, identities: [`${name}(${parameters})`, `${name}\`0(${parameters})`] };
}
