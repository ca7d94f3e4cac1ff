import { arr, obj, oneOf, opt, type Static, str } from "../schema.ts";
import { needsTrust } from "./needs-trust.ts";

export const PRODUCTS = ["cangqiong", "xinghan", "flagship", "enterprise"] as const;

const SERVER = obj(
  {
    url: str({ pattern: "^https?://[^\\s@?#]+$", description: "Its address, which ends in /K3Cloud." }),
    acctId: str({ description: "The data centre's id." }),
    user: str({ description: "The user that the application logs in as." }),
    appId: str({ description: "The id of the third-party application." }),
    appSecretEnv: str({
      pattern: "^[A-Za-z_]\\w*$",
      description: "The name of the environment variable that holds the application's secret.",
    }),
  },
  { description: "An Enterprise server, for reading forms." },
);

export type EnterpriseServer = Static<typeof SERVER>;

export const KINGDEE_SETTINGS = {
  kingdee: opt(
    obj({
      product: opt(oneOf(PRODUCTS, { description: "The project's product, where detection cannot tell." })),
      deployment: opt(oneOf(["public", "private"], { description: "The kind of cloud; some rules depend on it." })),
      sdk: opt(
        needsTrust(
          arr(str(), { description: "Folders with the SDK's jars or assemblies, or a script_modules folder or zip." }),
        ),
      ),
      notes: opt(needsTrust(arr(str(), { description: "Folders of the team's own notes, for kd_search." }))),
      server: opt(needsTrust(SERVER)),
      database: opt(needsTrust(str({ description: "A PostgreSQL URL for reading Cosmic metadata." }))),
    }),
  ),
};
