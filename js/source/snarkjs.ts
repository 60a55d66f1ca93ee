import type { SnarkjsFile } from "../types.ts";
import { asBytes, concat } from "../util/bytes.ts";
import { join } from "./file.ts";
import { adopt } from "./kinds.ts";

/**
 * As `adopt`, and turns snarkjs's ways to name a file into sources. The pages of `"bigMem"` are read
 * later, where they are. With `isCopied`, as a witness or a circuit needs, they become new bytes at once.
 */
export function adoptSnarkjsFile(given: unknown, { isCopied = false } = {}): unknown {
  const file = given as SnarkjsFile | undefined;
  if (file?.type === "file") return adopt(file.fileName);
  if (file?.type === "mem") return adopt(file.data);
  if (file?.type !== "bigMem") return adopt(given);
  const pages = Array.isArray(file.data) ? Array.from(file.data, asBytes) : undefined;
  // Whoever checks the source refuses what is left as it was.
  if (!pages?.every((page) => page !== undefined)) return given;
  return isCopied ? concat(pages) : join(pages, "The file");
}
