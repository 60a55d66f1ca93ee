const { readFileSync } = require("node:fs");

/** Loads the package, runs the job in job.json, and prints what the test needs to know. */
module.exports = async function report(load) {
  const { compute } = await import("../compute.js");
  const globalsBefore = new Set(Reflect.ownKeys(globalThis));
  const api = await load();
  const result = await compute(api, JSON.parse(readFileSync("job.json", "utf8")));
  // Node's own fetch classes add symbols when they are first used.
  const newGlobals = Object.getOwnPropertyNames(globalThis).filter((name) => !globalsBefore.has(name));

  const engine = await api.createEngine();
  // Left undisposed: the process must end all the same.
  console.log(JSON.stringify({ ...result, newGlobals, defaultThreads: engine.info.threads }));
};
