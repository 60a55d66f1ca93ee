import { spawn } from "node:child_process";
import { mkdtempSync, writeFileSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type BrowserName, findBrowser, missingBrowsers } from "../scripts/setup/browsers.mjs";

export { BROWSER_NAMES, type BrowserName } from "../scripts/setup/browsers.mjs";

const QUIET_CHROMIUM = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

/** Chromium has wide arithmetic only behind this. */
export const WIDE_CHROMIUM = "--js-flags=--wasm-wide-arithmetic";

const QUIET_FIREFOX = {
  "app.normandy.enabled": false,
  "browser.region.network.url": "",
  "browser.shell.checkDefaultBrowser": false,
  "datareporting.policy.dataSubmissionEnabled": false,
  "dom.max_script_run_time": 0,
  "dom.push.connection.enabled": false,
  "network.captive-portal-service.enabled": false,
  "network.connectivity-service.enabled": false,
  "network.dns.disabled": true,
};

function programOf(name: BrowserName): string {
  const program = findBrowser(name);
  if (!program) throw missingBrowsers([name]);
  return program;
}

/** Makes Playwright drive the machine's own Chromium. */
export function chromiumLaunchOptions(): { executablePath: string; args: string[] } {
  return { executablePath: programOf("chromium"), args: QUIET_CHROMIUM };
}

/** For each browser: readies an empty profile folder, and gives the command that opens a URL with it. */
const COMMANDS: Record<BrowserName, (program: string, profile: string) => string[]> = {
  chromium: (program, profile) => [
    ...[program, "--headless", `--user-data-dir=${profile}`, WIDE_CHROMIUM, ...QUIET_CHROMIUM],
    // Chromium refuses to start as root with its sandbox on.
    ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []),
  ],
  firefox: (program, profile) => {
    const lines = Object.entries(QUIET_FIREFOX).map(
      ([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});\n`,
    );
    writeFileSync(join(profile, "user.js"), lines.join(""));
    return [program, "--headless", "--no-remote", "--profile", profile];
  },
  webkit: (program) => ["xvfb-run", "--auto-servernum", program],
};

export interface OpenBrowser {
  /** Resolves when the browser has gone, to the end of what it printed. */
  exited: Promise<string>;
  close(): Promise<void>;
}

/** Opens a URL in a stock browser with a new profile. No driver is attached, so nothing slows its wasm. */
export function openBrowser(
  name: BrowserName,
  url: string,
  { sharedMemory = false, program: browser = programOf(name) } = {},
): OpenBrowser {
  const profile = mkdtempSync(join(tmpdir(), `msm-wasm-${name}-`));
  const [program, ...args] = COMMANDS[name](browser, profile);
  const child = spawn(program, [...args, url], {
    // Its own process group, so that its helper processes can be ended with it.
    detached: true,
    stdio: ["ignore", "ignore", "pipe"],
    env: {
      ...process.env,
      ...{ TMPDIR: profile, XDG_CACHE_HOME: profile, XDG_DATA_HOME: profile },
      // WebKitGTK hides SharedArrayBuffer even from isolated pages unless this is set.
      ...(sharedMemory && { JSC_useSharedArrayBuffer: "1" }),
    },
  });

  let log = "";
  child.stderr.setEncoding("utf8").on("data", (text) => {
    log = (log + text).slice(-2000);
  });
  const exited = new Promise<string>((resolve) => {
    child.on("exit", () => resolve(log)).on("error", (error) => resolve(error.message));
  });

  function signalGroup(signal: NodeJS.Signals): void {
    try {
      if (child.pid) process.kill(-child.pid, signal);
    } catch {
      // The group has already gone.
    }
  }
  const stop = () => signalGroup("SIGTERM");
  // Dying of a signal would skip the exit handler and leave the browser running.
  const interrupt = () => process.exit(1);
  process.once("exit", stop).once("SIGINT", interrupt).once("SIGTERM", interrupt);

  async function close(): Promise<void> {
    process.off("exit", stop).off("SIGINT", interrupt).off("SIGTERM", interrupt);
    stop();
    const lastResort = setTimeout(signalGroup, 5000, "SIGKILL");
    await exited;
    clearTimeout(lastResort);
    child.stderr.destroy();
    await rm(profile, { recursive: true, force: true, maxRetries: 10 });
  }
  return { exited, close };
}
