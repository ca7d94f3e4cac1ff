// The system's keychain: Credential Manager on Windows, Keychain on macOS and the Secret Service on Linux.
import { Failure, getErrorCode } from "./failure.ts";
import { m } from "./messages.ts";

const SERVICE = "kcode";

/** Whether there is one that answers. */
export const hasKeychain = (): Promise<boolean> =>
  readSecret("probe").then(
    () => true,
    () => false,
  );

export const readSecret = async (account: string): Promise<string | undefined> =>
  (await useEntry(account, (entry) => entry.getPassword())) ?? undefined;

export const writeSecret = (account: string, secret: string): Promise<void> =>
  useEntry(account, (entry) => entry.setPassword(secret));

export const deleteSecret = (account: string): Promise<boolean> =>
  useEntry(account, (entry) => entry.deleteCredential());

async function useEntry<T>(account: string, use: (entry: import("@napi-rs/keyring").AsyncEntry) => Promise<T>) {
  try {
    const { AsyncEntry } = await import("@napi-rs/keyring");
    // Left to choose, the library falls back on the kernel's keyring, which forgets everything at a restart.
    return await use(new AsyncEntry(SERVICE, account, { linux: { store: "secret-service" } }));
  } catch (cause) {
    throw new Failure("storage_failed", m.keychainFailed(getErrorCode(cause) ?? "-"), { cause });
  }
}
