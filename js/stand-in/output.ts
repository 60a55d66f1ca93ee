/** The places that snarkjs writes a file to. */
import { badOption, MsmError, messageOf } from "../errors.ts";
import { platform } from "../platform/current.browser.ts";
import { locate } from "../source/file.ts";
import { isUrl } from "../source/kinds.ts";
import { type Bytes, MIB, wipe } from "../util/bytes.ts";

/** snarkjs reads a `"bigMem"` file in pages of this size. */
const PAGE_BYTES = 4 * MIB;

/** Settles at once where `output` is. The result takes a secret file over, and wipes it unless it is handed out. */
export function writerTo(output: unknown): (file: Bytes) => unknown {
  const target = Object(output);
  if (target.type === "mem") return (data) => Object.assign(target, { data });
  if (target.type === "bigMem") return (file) => Object.assign(target, { data: pagesOf(file) });
  const path = target.type === "file" ? target.fileName : output;
  const url = typeof path === "string" || isUrl(path) ? (locate(path, "The output") as URL) : undefined;
  const write = platform.writeSecret;
  if (url?.protocol !== "file:" || !write) {
    throw badOption('The output must be { type: "mem" }, { type: "bigMem" } or, in Node, a path.');
  }
  return async (file) => {
    try {
      await write(url, file);
    } catch (cause) {
      throw new MsmError("BAD_FILE", `Could not write ${url.href}: ${messageOf(cause)}.`, { cause });
    } finally {
      wipe(file);
    }
  };
}

function pagesOf(file: Bytes): Bytes[] {
  const pages = Array.from({ length: Math.ceil(file.length / PAGE_BYTES) }, (_, i) =>
    file.slice(i * PAGE_BYTES, (i + 1) * PAGE_BYTES),
  );
  wipe(file);
  return pages;
}
