import { run, which } from "../lib/process.mjs";

/**
 * Installs packages when run as root on Debian. Elsewhere it does nothing, and the caller says what is missing.
 * @param {string[]} packages
 */
export async function installFromDebian(packages) {
  if (!which(["apt-get"]) || process.getuid?.() !== 0) return;
  console.error(`Installing ${packages.join(", ")} with apt-get`);
  const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
  await run(["apt-get", "update"], { env });
  await run(["apt-get", "install", "--yes", "--no-install-recommends", ...packages], { env });
}
