import { createCipheriv, createDecipheriv, randomBytes } from "node:crypto";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { StoredOAuthClientInformation, StoredOAuthTokens } from "@modelcontextprotocol/client";
import { ifMissing } from "../../core/failure.ts";
import { sha256 } from "../../core/hash.ts";
import { deleteSecret, readSecret, writeSecret } from "../../core/keychain.ts";
import type { Project } from "../../core/project.ts";
import { readRecord, writeRecord } from "../../core/records.ts";
import { obj, str } from "../../core/schema.ts";

export interface Login {
  redirectUrl: string;
  client?: StoredOAuthClientInformation;
  tokens?: StoredOAuthTokens;
}

const CIPHER = "aes-256-gcm";
const ENCRYPTED_LOGIN = { version: 1, schema: obj({ iv: str(), tag: str(), data: str() }) };

/**
 * The login to one server. Windows' keychain takes 2.5 KB, which tokens often exceed, so the keychain holds a key and
 * a file holds the login encrypted with it. With no keychain the login stays in memory.
 */
export class LoginStore {
  /** What the server has asked for beyond the last login. The next one requests it. */
  wantedScope: string | undefined;
  readonly #project: Project;
  readonly #path: string;
  readonly #account: string;
  #key: Promise<string | undefined> | undefined;
  #inMemory: Login | undefined;

  constructor(project: Project, url: string) {
    const id = sha256(`${project.home}\n${url}`).slice(0, 16);
    this.#project = project;
    this.#path = join(project.home, "logins", `${id}.json`);
    this.#account = `mcp ${new URL(url).host} ${id}`;
  }

  /** The file is read each time, since another kcode may have renewed the tokens. */
  async read(): Promise<Login | undefined> {
    const login = this.#inMemory ?? (await this.#readFile());
    if (login) this.#registerSecrets(login);
    return login;
  }

  /** Tells whether the login will outlast this kcode. */
  async write(login: Login): Promise<boolean> {
    this.#registerSecrets(login);
    const key = (await this.#readKey()) ?? (await this.#createKey());
    this.#inMemory = key ? undefined : login;
    if (key) await writeRecord(this.#path, ENCRYPTED_LOGIN, encrypt(JSON.stringify(login), key));
    return key !== undefined;
  }

  async erase(): Promise<void> {
    this.#inMemory = undefined;
    await rm(this.#path).catch(ifMissing);
    if (await this.#readKey()) await deleteSecret(this.#account);
    this.#key = undefined;
  }

  async #readFile(): Promise<Login | undefined> {
    const encrypted = await readRecord(this.#path, ENCRYPTED_LOGIN);
    const key = encrypted && (await this.#readKey());
    const text = encrypted && key && decrypt(encrypted, key);
    return text ? JSON.parse(text) : undefined;
  }

  #readKey(): Promise<string | undefined> {
    this.#key ??= readSecret(this.#account).catch(() => undefined);
    return this.#key;
  }

  #createKey(): Promise<string | undefined> {
    const key = randomBytes(32).toString("base64");
    this.#key = writeSecret(this.#account, key).then(
      () => key,
      () => undefined,
    );
    return this.#key;
  }

  #registerSecrets({ client, tokens }: Login): void {
    for (const secret of [client?.client_secret, tokens?.access_token, tokens?.refresh_token, tokens?.id_token]) {
      this.#project.redactor.add(secret);
    }
  }
}

const fromBase64 = (text: string) => Buffer.from(text, "base64");

function encrypt(text: string, key: string) {
  const iv = randomBytes(12);
  const cipher = createCipheriv(CIPHER, fromBase64(key), iv);
  const data = Buffer.concat([cipher.update(text), cipher.final()]);
  return { iv: iv.toString("base64"), tag: cipher.getAuthTag().toString("base64"), data: data.toString("base64") };
}

/** Undefined where the key does not fit, which a new login mends. */
function decrypt({ iv, tag, data }: ReturnType<typeof encrypt>, key: string): string | undefined {
  try {
    const decipher = createDecipheriv(CIPHER, fromBase64(key), fromBase64(iv)).setAuthTag(fromBase64(tag));
    return Buffer.concat([decipher.update(fromBase64(data)), decipher.final()]).toString();
  } catch {
    return undefined;
  }
}
