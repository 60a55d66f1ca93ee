import { homedir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** The checkout. */
export const root = fileURLToPath(new URL("../..", import.meta.url));

/** Where tools are installed, so that the user's own stay as they are. */
export const cache =
  process.env.MSM_CACHE || join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "msm-wasm");
