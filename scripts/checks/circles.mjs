/** @typedef {{ from: string, to: string }} Import Paths with `/` between their parts. */

/**
 * The circles among the files and folders that lie side by side in any one folder, each as a message.
 * @param {Import[]} imports
 */
export function circles(imports) {
  /** @type {Map<string, Map<string, Import>>} For each file or folder, an import of each neighbour. */
  const graph = new Map();
  for (const cause of imports) {
    const [from, to] = neighbours(cause);
    if (from !== to) graph.set(from, (graph.get(from) ?? new Map()).set(to, cause));
  }

  /** @type {string[]} */
  const found = [];
  const done = new Set();
  /**
   * @param {string} node
   * @param {{ node: string, cause: Import }[]} trail
   */
  function visit(node, trail) {
    const start = trail.findIndex((step) => step.node === node);
    if (start >= 0) found.push(describe(trail.slice(start)));
    if (start >= 0 || done.has(node)) return;
    for (const [next, cause] of graph.get(node) ?? []) visit(next, [...trail, { node, cause }]);
    done.add(node);
  }
  for (const node of graph.keys()) visit(node, []);
  return found;
}

/**
 * Both ends of an import, cut off where their paths part.
 * @param {Import} ends
 */
function neighbours({ from, to }) {
  const paths = [from.split("/"), to.split("/")];
  const depth = paths[0].findIndex((part, i) => part !== paths[1][i]);
  return paths.map((parts) => parts.slice(0, depth + 1).join("/"));
}

/** @param {{ node: string, cause: Import }[]} steps */
function describe(steps) {
  const causes = steps.map(({ cause }) => `\n  ${cause.from} imports ${cause.to}`);
  return `A circle of ${steps.map(({ node }) => node).join(", ")}:${causes.join("")}`;
}
