import { writeFile } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { fileURLToPath, pathToFileURL } from "node:url";
import { Worker } from "node:worker_threads";
import type { Platform } from "./platform.ts";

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
  const { resolve } = createRequire(pathToFileURL("package.json"));
  try {
    // It has this name where it stands in for snarkjs, which exports no such file itself.
    return pathToFileURL(resolve(`snarkjs/${path}`));
  } catch {
    return pathToFileURL(resolve(`msm-wasm/${path}`));
  }
}

export const platform: Platform = {
  cores: availableParallelism,
  isHandheld: () => false,
  hasWorkers: () => true,
  launchers: (url) => [async () => () => startWorker(url)],
  // A colon alone makes no URL: Windows drives and some files' names have one.
  resolve: (location) =>
    /^([a-z][a-z0-9+.-]+:\/\/|(data|file|blob):)/i.test(location)
      ? new URL(location)
      : pathToFileURL(location),
  ownFile,
  writeSecret: (url, bytes) => writeFile(fileURLToPath(url.href), bytes, { mode: 0o600 }),
};
