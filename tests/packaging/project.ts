import { cpSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { run } from "../../scripts/lib/process.mjs";
import { root } from "../support/environment.ts";
import { CIRCUIT_FILES } from "./proofs.ts";

// npm and the test runners pass on settings of their own, which a user's shell would not have.
const inherited = Object.entries(process.env).filter(
  ([name]) => !/^(npm_|NODE_ENV$|FORCE_COLOR$)/.test(name),
);
export const userEnvironment = {
  ...Object.fromEntries(inherited),
  NEXT_TELEMETRY_DISABLED: "1",
  DO_NOT_TRACK: "1",
};

/** A user's project outside the checkout, made of the `app` fixture and any others laid over it. */
export function createProject(...overlays) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "msm-wasm-app-")));
  for (const fixture of ["app", ...overlays]) {
    cpSync(join(root, "tests", "packaging", fixture), folder, { recursive: true });
  }
  for (const [path, source] of Object.entries(CIRCUIT_FILES)) cpSync(source, join(folder, path));
  const runInside = (...command) => run(command, { cwd: folder, env: userEnvironment });
  const remove = () => rmSync(folder, { recursive: true, force: true });
  return {
    folder,
    path: (...parts) => join(folder, ...parts),
    installed: (...parts) => join(folder, "node_modules", "msm-wasm", ...parts),
    run: runInside,
    install: (source) => runInside("npm", "install", "--prefer-offline", "--no-audit", source),
    remove,
    [Symbol.dispose]: remove,
  };
}

async function packInto(project) {
  return project.path((await project.run("npm", "pack", root, "--ignore-scripts", "--silent")).trim());
}

/** A project with the packed tarball, `tarball`, installed in it. */
export async function projectWithTarball(...overlays) {
  const project = createProject(...overlays);
  const tarball = await packInto(project);
  await project.install(tarball);
  return { ...project, tarball };
}

/** A project with the benchmark's SDKs, in which npm has put the tarball in snarkjs's place. */
export async function projectWithSdks() {
  const project = createProject("sdk-app");
  const sdks = join(root, "bench", "peers", "sdks");
  const manifest = JSON.parse(readFileSync(join(sdks, "package.json"), "utf8"));
  const overrides = { snarkjs: `file:${await packInto(project)}` };
  writeFileSync(project.path("package.json"), JSON.stringify({ ...manifest, overrides }));
  cpSync(join(sdks, "package-lock.json"), project.path("package-lock.json"));
  await project.run("npm", "install", "--prefer-offline", "--no-audit");
  return project;
}
