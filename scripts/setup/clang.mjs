import { join } from "node:path";
import { cache } from "../lib/paths.mjs";
import { ScriptError, which } from "../lib/process.mjs";
import { hasMicromamba, installFromConda } from "./conda.mjs";

const FOLDER = join(cache, "clang-19");

/** What tells Cargo's build scripts how to compile C to wasm, as midnight-curves needs for blst. */
export async function ensureClang() {
  const find = () => which(["clang", join(FOLDER, "bin", "clang-19")]);
  if (!find() && hasMicromamba()) await installFromConda(FOLDER, ["clang-19"]);
  const clang = find();
  if (!clang) throw new ScriptError("Compiling C to wasm needs clang. Install that, or micromamba.");
  return { CC_wasm32_unknown_unknown: clang };
}
