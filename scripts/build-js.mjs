/**
 * Writes dist/ from js/ and from what build-wasm.mjs left in build/.
 * Usage: node scripts/build-js.mjs [--no-types] [--quick]
 * With --quick, dist/ gets only the wasm modules that `npm test` builds.
 */
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, mkdtemp, readFile, rename, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, extname, join, relative } from "node:path";
import { parseArgs } from "node:util";
import { build } from "esbuild";
import { ENTRIES } from "./compile/entries.mjs";
import { generateSources } from "./compile/generate.mjs";
import { glueFactories, gluePlugin, withPlainNames } from "./compile/glue.mjs";
import { root } from "./lib/paths.mjs";
import { attempt, main, ScriptError } from "./lib/process.mjs";
import { QUICK_BUILDS, WASM_BUILDS } from "./lib/wasm-builds.mjs";

const DOC_COMMENT = /^ *\/\*\*(?:(?!\*\/)[\s\S])*\*\/\n/gm;

/** @type {import("esbuild").Plugin} */
const nodeVariants = {
  name: "node-variants",
  setup(bundler) {
    bundler.onResolve({ filter: /\.browser\.ts$/ }, ({ path, resolveDir }) => ({
      path: join(resolveDir, path.replace(/browser\.ts$/, "node.ts")),
    }));
  },
};

/** The source of the bundle of `msm-wasm/groth16`, which also has what the root entry needs. */
const PROVER = "js/stand-in/prover.ts";

/**
 * Has the root entry import the prover's bundle, and not hold a copy of it.
 * @param {string} extension
 * @returns {import("esbuild").Plugin}
 */
const sharedProver = (extension) => ({
  name: "shared-prover",
  setup(bundler) {
    bundler.onResolve({ filter: /\/prover\.ts$/ }, ({ path, resolveDir, kind }) => {
      const isImported = kind !== "entry-point" && join(resolveDir, path) === join(root, PROVER);
      return isImported ? { path: `./groth16${extension}`, external: true } : undefined;
    });
  },
});

/**
 * Replaces a file in one step, so that a running test never sees half of it.
 * @param {string} path Within dist/.
 * @param {string | Uint8Array} contents
 */
async function publish(path, contents, mode = 0o644) {
  const target = join(root, "dist", path);
  const draft = `${target}.${process.pid}.tmp`;
  await mkdir(dirname(target), { recursive: true });
  await writeFile(draft, contents, { mode });
  await rename(draft, target);
}

async function bundleAll() {
  const glues = await glueFactories();
  const { version } = JSON.parse(await readFile(join(root, "package.json"), "utf8"));
  const glueHash = createHash("sha256").update(JSON.stringify(glues)).digest("hex").slice(0, 8);
  const define = { MSM_WASM_BUILD: JSON.stringify(`${version}+${glueHash}`) };

  /** @type {import("esbuild").BuildOptions} */
  const browser = {
    format: "esm",
    target: ["chrome96", "firefox100", "safari15.4"],
    define,
    plugins: [gluePlugin(glues)],
  };
  /** @type {import("esbuild").BuildOptions} */
  const node = {
    format: "esm",
    platform: "node",
    target: "node20",
    packages: "external",
    define,
    plugins: [gluePlugin(glues), nodeVariants],
  };
  /** @type {import("esbuild").BuildOptions} */
  const commonJs = {
    ...node,
    format: "cjs",
    define: { ...define, "import.meta.url": "moduleUrl" },
    banner: { js: '"use strict";\nconst moduleUrl = require("node:url").pathToFileURL(__filename);' },
  };
  return [
    // Bundlers copy the worker as it is, whereas they minify an entry themselves.
    bundle("js/worker/main.ts", "worker.js", { ...browser, format: "iife", minify: true }),
    bundle("js/cli/main.ts", "node/cli.js", node),
    ...Object.entries({ ...ENTRIES, groth16: PROVER }).flatMap(([name, entry]) => [
      bundle(entry, `browser/${name}.js`, browser),
      bundle(entry, `node/${name}.js`, node),
      bundle(entry, `node/${name}.cjs`, commonJs),
    ]),
  ];
}

/**
 * Each entry but the root is one self-contained file, so that a page can import it from a CDN in one request.
 * @param {string} entry
 * @param {string} path Within dist/.
 * @param {import("esbuild").BuildOptions} options
 */
async function bundle(entry, path, options) {
  const { outputFiles } = await build({
    ...options,
    plugins: [sharedProver(extname(path)), ...(options.plugins ?? [])],
    absWorkingDir: root,
    entryPoints: [entry],
    bundle: true,
    logLevel: "silent",
    write: false,
  });
  const [{ text }] = outputFiles;
  // esbuild keeps the comments on members, which are a fourteenth of a page's download.
  const code = path.startsWith("browser/") ? text.replace(DOC_COMMENT, "") : traceable(text);
  await publish(path, code, text.startsWith("#!") ? 0o755 : 0o644);
}

/**
 * Names the package's files as @vercel/nft can follow: not as an arrow's whole body, and in CommonJS
 * from `__dirname`.
 * @param {string} code
 */
function traceable(code) {
  return code
    .replace(/=> (new URL\("[^"]+", (?:import\.meta\.url|moduleUrl)\))/g, "=> { return $1; }")
    .replace(/new URL\("([^"]+)", moduleUrl\)/g, 'require("node:url").pathToFileURL(__dirname + "/$1")');
}

/**
 * @param {string} name
 * @param {boolean} wanted
 */
async function copyWasm(name, wanted) {
  const path = `wasm/${name}.wasm`;
  const source = join(root, "build", path);
  if (!wanted || !existsSync(source)) return rm(join(root, "dist", path), { force: true });
  await publish(path, Buffer.from(withPlainNames(await readFile(source, "latin1")), "latin1"));
}

/** Emits the declarations that the entries reach, once for ES modules and once for CommonJS. */
async function declare() {
  const folder = await mkdtemp(join(tmpdir(), "msm-wasm-types-"));
  try {
    const tsc = join(root, "node_modules", "typescript", "bin", "tsc");
    const { status, output } = await attempt([
      process.execPath,
      tsc,
      "-p",
      "js/tsconfig.types.json",
      "--outDir",
      folder,
    ]);
    const wanted = new Set(Object.values(ENTRIES).map((entry) => relative("js", entry)));
    for (const source of wanted) {
      const file = source.replace(/\.ts$/, ".d.ts");
      if (!existsSync(join(folder, file))) continue;
      const text = await readFile(join(folder, file), "utf8");
      const imported = /"(\.[^"]*)\.ts"/g;
      for (const [, path] of text.matchAll(imported)) wanted.add(join(dirname(source), `${path}.ts`));
      for (const kind of ["esm", "cjs"])
        await publish(`types/${kind}/${file}`, text.replace(imported, '"$1.js"'));
    }
    await publish("types/cjs/package.json", '{ "type": "commonjs" }\n');
    if (status !== 0) throw new Error(output);
  } finally {
    await rm(folder, { recursive: true });
  }
}

await main(async () => {
  const { values } = parseArgs({ options: { "no-types": { type: "boolean" }, quick: { type: "boolean" } } });
  generateSources();
  const outcomes = await Promise.allSettled([
    ...(await bundleAll()),
    ...WASM_BUILDS.map((build) => copyWasm(build.name, !values.quick || QUICK_BUILDS.includes(build))),
    values["no-types"] || declare(),
  ]);
  const failures = outcomes.flatMap((outcome) =>
    outcome.status === "rejected" ? [outcome.reason.message] : [],
  );
  if (failures.length > 0) throw new ScriptError([...new Set(failures)].join("\n"));
});
