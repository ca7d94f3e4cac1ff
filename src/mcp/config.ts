interface CommonConfig {
  name: string;
  /** The settings file that names it. */
  source: string;
  /** How long it may stay silent. */
  timeoutMs: number;
  /** How long one request may take, however much progress it reports. */
  maxTimeMs?: number;
}

export interface LocalConfig extends CommonConfig {
  type: "local";
  command: readonly string[];
  environment: Record<string, string>;
  /** The folder that a program's relative path starts from. */
  base: string;
}

export interface RemoteConfig extends CommonConfig {
  type: "remote";
  url: string;
  headers: Record<string, string>;
  /** False for a server that is never logged in to. */
  oauth?: OAuthConfig | false;
}

/** For a login service that does not let clients register themselves. */
export interface OAuthConfig {
  clientId?: string;
  clientSecret?: string;
  scope?: string;
  callbackPort?: number;
}

export type ServerConfig = LocalConfig | RemoteConfig;
