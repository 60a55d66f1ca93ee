import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { cache } from "../lib/paths.mjs";
import { ScriptError, which } from "../lib/process.mjs";
import { installFromConda } from "./conda.mjs";
import { installFromDebian } from "./debian.mjs";

/** @typedef {keyof typeof BROWSERS} BrowserName */

const WIDE_FIREFOX = 157;

const BROWSERS = {
  chromium: {
    programs: () => [
      ...["chromium", "chromium-browser", "google-chrome"],
      "/Applications/Chromium.app/Contents/MacOS/Chromium",
      "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    ],
    debianPackages: ["chromium"],
  },
  firefox: {
    programs: () => ["firefox-esr", "firefox", "/Applications/Firefox.app/Contents/MacOS/firefox"],
    debianPackages: ["firefox-esr"],
  },
  webkit: {
    // WebKitGTK's browser is kept off PATH, and has no headless mode.
    programs: () => (which(["xvfb-run"]) && which(["xauth"]) ? miniBrowsers() : []),
    debianPackages: ["webkit2gtk-driver", "xvfb", "xauth"],
  },
};

export const BROWSER_NAMES = /** @type {BrowserName[]} */ (Object.keys(BROWSERS));

function miniBrowsers() {
  const architectures = existsSync("/usr/lib") ? readdirSync("/usr/lib") : [];
  const folders = architectures.filter((name) => name.includes("-linux-")).map((name) => `/usr/lib/${name}`);
  return [...folders, "/usr/libexec"].flatMap((folder) =>
    ["webkit2gtk-4.1", "webkit2gtk-4.0", "webkitgtk-6.0"].map((name) => `${folder}/${name}/MiniBrowser`),
  );
}

/** @param {BrowserName} name */
const setting = (name) => `MSM_${name.toUpperCase()}`;

/**
 * A browser's program, if the machine has it. `MSM_CHROMIUM`, `MSM_FIREFOX` and `MSM_WEBKIT` choose one.
 * @param {BrowserName} name
 */
export function findBrowser(name) {
  const chosen = process.env[setting(name)];
  return which(chosen ? [chosen] : BROWSERS[name].programs());
}

/** @param {BrowserName[]} names */
export function missingBrowsers(names) {
  const packages = names.flatMap((name) => BROWSERS[name].debianPackages).join(" ");
  return new ScriptError(
    `Could not find ${names.join(", ")}. On Debian, run: sudo apt-get install ${packages}\n` +
      `Elsewhere, install it and put its path in ${names.map(setting).join(", ")}.`,
  );
}

/**
 * Installs the browsers that the machine lacks, when run as root on Debian. Others are told the command.
 * @param {BrowserName[]} names
 */
export async function ensureBrowsers(names) {
  const missing = () => names.filter((name) => !findBrowser(name));
  const packages = missing().flatMap((name) => BROWSERS[name].debianPackages);
  if (packages.length === 0) return;
  await installFromDebian(packages);
  if (missing().length > 0) throw missingBrowsers(missing());
}

/** The path of a Firefox with wide arithmetic, which Debian's has not. `MSM_WIDE_FIREFOX` chooses one. */
export async function ensureWideFirefox() {
  if (process.env.MSM_WIDE_FIREFOX) return process.env.MSM_WIDE_FIREFOX;
  const folder = join(cache, `firefox-${WIDE_FIREFOX}`);
  const program = join(folder, "bin", "firefox");
  if (!existsSync(program)) await installFromConda(folder, [`firefox=${WIDE_FIREFOX}`]);
  return program;
}
