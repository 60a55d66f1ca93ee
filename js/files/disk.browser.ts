import { MsmError } from "../errors.ts";

/** The build swaps this file for disk.node.ts in Node's bundles. */
export async function openPath(path: string | URL): Promise<Blob> {
  throw new MsmError(
    "BAD_OPTION",
    `"${path}" is a path, which only Node can read. Pass a URL object or a Blob.`,
  );
}
