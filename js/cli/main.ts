#!/usr/bin/env node
import { createRequire } from "node:module";
import { Command } from "commander";
import { ignore } from "../util/abort.ts";
import { benchCommand } from "./commands/bench.ts";
import { convertCommand } from "./commands/convert.ts";
import { genCommand } from "./commands/gen.ts";
import { inspectCommand } from "./commands/inspect.ts";
import { optimizeCommand } from "./commands/optimize.ts";
import { packCommand } from "./commands/pack.ts";
import { precomputeCommand } from "./commands/precompute.ts";
import { proveCommand } from "./commands/prove.ts";
import { runCommand } from "./commands/run.ts";
import { selftestCommand } from "./commands/selftest.ts";
import { verifyCommand } from "./commands/verify.ts";
import { reportFailure } from "./failure.ts";
import { removeDrafts } from "./output.ts";
import { clearProgress } from "./progress.ts";
import { stdout } from "./streams.ts";

const FOOTER = `
Examples:
  msm-wasm bench
  msm-wasm gen --curve bn254 --format gnark --count 1000 --points p.bin --scalars s.bin
  msm-wasm run --curve bn254 --format gnark --points p.bin --scalars s.bin
  msm-wasm prove circuit.zkey witness.wtns proof.json public.json
  msm-wasm run --help

Exit status: 0, 1 for bad data or a failed check, 2 for bad usage.`;

function createProgram(): Command {
  const { version } = createRequire(import.meta.url)("../../package.json");
  const program = new Command("msm-wasm")
    .description("Multi-scalar multiplication in WebAssembly, for zkSNARK provers.")
    .version(version)
    .addHelpText("after", FOOTER)
    .showHelpAfterError("Add --help to see the options.")
    .configureOutput({ writeOut: (text) => stdout.write(text) })
    .exitOverride();
  const commands = [
    runCommand(),
    proveCommand(),
    verifyCommand(),
    packCommand(),
    optimizeCommand(),
    convertCommand(),
    precomputeCommand(),
    inspectCommand(),
    genCommand(),
    benchCommand(),
    selftestCommand(),
  ];
  for (const command of commands) program.addCommand(command.copyInheritedSettings(program));
  return program;
}

function cleanUp(): void {
  clearProgress();
  removeDrafts();
}

process.once("exit", cleanUp);
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
  process.once(signal, () => {
    cleanUp();
    // Dying of the signal, rather than exiting, also stops the shell loop that runs us.
    process.kill(process.pid, signal);
  });
}

const json = process.argv.includes("--json");
let outputError: unknown;

// The process is left to end by itself: in Node 24, `process.exit` can deadlock with V8's compiler.
stdout.on("error", (error: NodeJS.ErrnoException) => {
  // A reader such as `head` has seen all that it wants.
  if (!outputError && error.code !== "EPIPE") process.exitCode = reportFailure(error, false);
  outputError = error;
});
// A remark that nobody can read is no reason to drop the work.
process.stderr.on("error", ignore);

createProgram()
  .parseAsync()
  .catch((error: unknown) => {
    cleanUp();
    if (!outputError) process.exitCode = reportFailure(error, json);
  });
