/** Checks that imports point one way, in TypeScript, JavaScript and Rust. */
import { posix } from "node:path";
import { circles } from "./circles.mjs";

/** @typedef {import("./circles.mjs").Import} Import */

const CORE = "crates/msm-core/src";

/** The modules of msm-core, lowest first. Those of one layer may use each other, in one direction. */
const LAYERS = [
  ["error"],
  ["runtime"],
  ["field"],
  ["curve"],
  ["scalars", "storage"],
  ["plan"],
  ["buckets", "codec"],
  ["bases"],
  ["msm", "ntt", "pairing", "pointwise", "vectors"],
  ["groth16"],
  ["curves", "instances"],
  ["seam", "adapters", "arkworks"],
];

/**
 * Relative imports, those of types in code and in comments included.
 * @param {string} path
 * @param {string} text
 * @returns {Import[]}
 */
function scriptImports(path, text) {
  const specifiers = text.matchAll(/(?:^(?:import|export|\})[^"\n]*|\bimport\()"(\.\.?\/[^"]*)"/gm);
  return Array.from(specifiers, ([, to]) => ({ from: path, to: posix.join(posix.dirname(path), to) }));
}

/**
 * What a file uses of its crate's top modules. Tests may use anything.
 * @param {string} path
 * @param {string} text
 * @returns {Import[]}
 */
function rustImports(path, text) {
  const [, crate, inside] = path.match(/^(.*\/src)\/(.*)\.rs$/) ?? [];
  if (!crate || /^(lib|main)$|(^|\/)tests(\/|$)/.test(inside)) return [];
  const depth = inside.replace(/\/mod$/, "").split("/").length;
  const code = text
    .replace(/^#\[cfg\(.*\btest\b.*\n(pub\S* )?mod \w+ \{[\s\S]*/m, "")
    .replace(/\/\/.*/g, "")
    .replaceAll("super::".repeat(depth), "crate::");
  const uses = Array.from(code.matchAll(/\bcrate::(?:\{([^;]*)\};|(\w+))/g), ([, list, one]) => list ?? one);
  const modules = uses.flatMap((use) => outermost(use).match(/(?<=^|,)\s*[a-z]\w*/g) ?? []);
  const from = `${crate}/${inside}`;
  return [...new Set(modules)].map((name) => ({ from, to: `${crate}/${name.trim()}` }));
}

/**
 * A list of paths without the lists within it.
 * @param {string} list
 * @returns {string}
 */
const outermost = (list) => (list.includes("{") ? outermost(list.replace(/\{[^{}]*(\}|$)/g, "")) : list);

/** @param {string} path */
const layerOf = (path) => LAYERS.findIndex((names) => names.includes(path.split("/")[3]));

/** @param {Import} cause */
function forbidden({ from, to }) {
  if (to.startsWith("tests/") && !from.startsWith("tests/")) {
    return `${from} imports ${to}. What tests and tools share belongs in tooling/.`;
  }
  if (!from.startsWith(CORE)) return [];
  const unplaced = [from, to].find((path) => layerOf(path) < 0);
  if (unplaced) return `${unplaced} has no layer in scripts/checks/imports.mjs.`;
  return layerOf(to) > layerOf(from) ? `${from} imports ${to}, which is in a higher layer.` : [];
}

/**
 * A message for each import that points the wrong way.
 * @param {Record<string, string>} sources Texts by their paths within the checkout.
 */
export function importFaults(sources) {
  const imports = Object.entries(sources).flatMap(([path, text]) =>
    (path.endsWith(".rs") ? rustImports : scriptImports)(path, text),
  );
  const acrossModules = imports.filter(({ from, to }) => !from.startsWith(`${to}/`));
  return [...new Set(acrossModules.flatMap(forbidden)), ...circles(acrossModules)];
}
