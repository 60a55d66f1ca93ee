import run from "../scenario/run.ts";

await run(JSON.parse(process.argv[2]), (row) => new Promise((sent) => process.send?.(row, sent)));
// snarkjs leaves workers that would keep the process alive.
process.exit(0);
