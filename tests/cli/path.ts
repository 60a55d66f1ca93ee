import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../support/environment.ts";

export const manifest = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
export const cliPath = join(root, manifest.bin["msm-wasm"]);
