import { open } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { pathToFileURL } from "node:url";
import { Worker } from "node:worker_threads";
import { ignore } from "../util/abort.ts";
import { MIB } from "../util/bytes.ts";
import type { Opened, Platform } from "./platform.ts";

const READ_BYTES = 2 * MIB;

function startWorker(url: URL): Worker {
  // Workers would inherit flags such as --input-type, and then refuse to start.
  const options = { execArgv: [] };
  if ("getBuiltinModule" in process) return new Worker(new URL(url.href), options);
  // Before Node 20.16 the script needs help to reach its parent.
  const loader = `process.getBuiltinModule = require; import(${JSON.stringify(url.href)})`;
  return new Worker(loader, { ...options, eval: true });
}

/** A server bundle by webpack has paths for browsers in place of file URLs. The installed package has the files. */
function ownFile(bundled: URL, path: string): URL {
  if (bundled.protocol) return bundled;
  // An imported createRequire would be rewritten by webpack too.
  const { createRequire } = process.getBuiltinModule("node:module");
  return pathToFileURL(createRequire(pathToFileURL("package.json")).resolve(`msm-wasm/${path}`));
}

async function openFile(url: URL): Promise<Opened> {
  const file = await open(new URL(url.href));
  const close = (): void => void file.close().catch(ignore);
  const stats = await file.stat().catch((error) => {
    close();
    throw error;
  });
  const size = stats.isFile() ? stats.size : undefined;
  return {
    size,
    async next() {
      const piece = new Uint8Array(Math.min(size || READ_BYTES, READ_BYTES));
      const { bytesRead } = await file.read(piece, 0, piece.length, null);
      return bytesRead > 0 ? piece.subarray(0, bytesRead) : undefined;
    },
    close,
  };
}

export const platform: Platform = {
  cores: availableParallelism,
  isHandheld: () => false,
  hasWorkers: () => true,
  launchers: (url) => [async () => () => startWorker(url)],
  // One letter before the colon is a Windows drive.
  resolve: (location) =>
    /^[a-z][a-z0-9+.-]+:/i.test(location) ? new URL(location) : pathToFileURL(location),
  ownFile,
  openFile,
};
