import { requireGlobals } from "./globals.ts";
import type { Launcher, Platform } from "./platform.ts";

/** Same-origin copies of worker scripts, by the scripts' own URLs. */
const localCopies = new Map<string, string>();

/** A blob has the page's origin and inherits its headers, whatever the script's own are. */
async function fromCopy(url: URL, signal: AbortSignal): Promise<() => Worker> {
  let copy = localCopies.get(url.href);
  if (!copy) {
    const response = await fetch(url, { signal });
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    if (response.headers.get("content-type")?.includes("html")) throw new Error("it is an HTML page");
    copy = URL.createObjectURL(new Blob([await response.text()], { type: "text/javascript" }));
    localCopies.set(url.href, copy);
  }
  return () => new Worker(copy);
}

function launchers(url: URL): Launcher[] {
  const direct: Launcher = async () => () => new Worker(url.href);
  const copied: Launcher = (signal) => fromCopy(url, signal);
  if (!url.protocol.startsWith("http")) return [direct];
  // A worker cannot come from another origin, nor without the page's Cross-Origin-Embedder-Policy.
  return url.origin === globalThis.origin ? [direct, copied] : [copied];
}

/** A tablet that asks for desktop sites says that it is a Mac or runs Linux, and a worker cannot ask about touch. */
function isHandheld(): boolean {
  const device: Partial<Navigator> & { deviceMemory?: number } = globalThis.navigator ?? {};
  const { userAgent = "", platform: processor = "", maxTouchPoints, deviceMemory = 8 } = device;
  if (/Android|iPhone|iPad|Mobile/.test(userAgent)) return true;
  const hasTouch = maxTouchPoints === undefined ? undefined : maxTouchPoints > 1;
  if (/Macintosh/.test(userAgent)) return hasTouch ?? !/Chrome|Firefox/.test(userAgent);
  return /Linux/.test(userAgent) && (hasTouch ?? (/arm|aarch/.test(processor) || deviceMemory < 8));
}

export const platform: Platform = {
  cores: () => globalThis.navigator?.hardwareConcurrency || 1,
  isHandheld,
  hasWorkers: () => typeof Worker === "function" && typeof setInterval === "function",
  launchers,
  resolve(location) {
    requireGlobals(["URL"], "Pass bytes in place of a location.");
    return new URL(location, globalThis.document?.baseURI ?? globalThis.location?.href);
  },
  // Up to version 7, Vite's dev server moves an entry into .vite/deps and leaves its files behind.
  ownFile: (bundled, path) =>
    platform.resolve(
      bundled.href.replace(`/node_modules/.vite/${path}`, `/node_modules/msm-wasm/dist/${path}`),
    ),
};
