import type { Platform } from "./platform.ts";

/** Same-origin copies of worker scripts, by the scripts' own URLs. */
const localCopies = new Map<string, string>();

/** A worker must come from the page's origin, so a script on a CDN is fetched and run from a blob. */
async function sameOrigin(url: URL, signal: AbortSignal): Promise<string> {
  if (!url.protocol.startsWith("http") || url.origin === globalThis.origin) return url.href;
  let copy = localCopies.get(url.href);
  if (!copy) {
    const response = await fetch(url, { signal });
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    copy = URL.createObjectURL(new Blob([await response.text()], { type: "text/javascript" }));
    if (response.headers.get("content-type")?.includes("javascript")) localCopies.set(url.href, copy);
  }
  return copy;
}

export const platform: Platform = {
  cores: () => globalThis.navigator?.hardwareConcurrency || 1,
  isPhone() {
    const { userAgent = "", maxTouchPoints = 0 } = globalThis.navigator ?? {};
    // An iPad says that it is a Mac.
    return (
      /Android|iPhone|iPad|Mobile/.test(userAgent) || (/Macintosh/.test(userAgent) && maxTouchPoints > 1)
    );
  },
  hasWorkers: () => typeof Worker === "function",
  async workerFactory(url, signal) {
    const script = await sameOrigin(url, signal);
    return () => new Worker(script);
  },
  resolve: (location) => new URL(location, globalThis.document?.baseURI ?? globalThis.location?.href),
  // Up to version 7, Vite's dev server moves an entry into .vite/deps and leaves its files behind.
  ownFile: (bundled, path) =>
    platform.resolve(
      bundled.href.replace(`/node_modules/.vite/${path}`, `/node_modules/msm-wasm/dist/${path}`),
    ),
};
