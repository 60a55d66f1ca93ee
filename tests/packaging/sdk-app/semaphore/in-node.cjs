// Usage: node in-node.cjs import|require FOLDER
const [way, folder] = process.argv.slice(2);

(async () => {
  const sdk =
    way === "import" ? await import("@semaphore-protocol/core") : require("@semaphore-protocol/core");
  const { signal } = await import("./signal.js");
  console.log(JSON.stringify(await signal(sdk, folder)));
  await globalThis.curve_bn128.terminate();
})();
