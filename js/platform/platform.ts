import type { WorkerLike } from "../types.ts";

/** Resolves to a function that starts one worker. */
export type Launcher = (signal: AbortSignal) => Promise<() => WorkerLike>;

/** What differs between browsers and Node. Each bundle has one of the two implementations. */
export interface Platform {
  cores(): number;
  /** Whether this may be a phone or a tablet. */
  isHandheld(): boolean;
  hasWorkers(): boolean;
  /** The ways to run the script at `url`, best first. */
  launchers(url: URL): Launcher[];
  /** Resolves a location that the user gave as text. */
  resolve(location: string): URL;
  /** Where one of the package's files is, given what a bundler made of its URL and its path within dist/. */
  ownFile(bundled: URL, path: string): URL;
  /** Where there are files. A new one is for its owner alone. */
  writeSecret?: (url: URL, bytes: Uint8Array) => Promise<void>;
}
