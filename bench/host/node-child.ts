// Runs a module as tooling/run-in-browser.ts does in a page.
const { default: run } = await import(process.argv[2]);
const send = (message: object) => new Promise((sent) => process.send?.(message, sent));

await send({ result: await run(JSON.parse(process.argv[3]), (log: unknown) => send({ log })) });
// snarkjs leaves workers that would keep the process alive.
process.exit(0);

export {};
