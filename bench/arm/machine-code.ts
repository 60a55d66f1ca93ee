// The ARM64 code that an engine's optimising compiler writes for each function of a module.
import { spawn } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { open } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { run } from "../../scripts/lib/process.mjs";
import { ARM_ENGINES, ARM_ENVIRONMENT, type ArmEngine, armCommand } from "../../tooling/arm.ts";

const GUEST = fileURLToPath(new URL("guest.mjs", import.meta.url));

const V8_FLAGS = [
  "--no-liftoff",
  "--no-wasm-lazy-compilation",
  "--wasm-num-compilation-tasks=0",
  "--print-wasm-code",
];
const JSC_OPTIONS = {
  BUN_JSC_useConcurrentJIT: "0",
  BUN_JSC_thresholdForOMGOptimizeAfterWarmUp: "10",
  BUN_JSC_thresholdForOMGOptimizeSoon: "10",
  BUN_JSC_dumpOMGDisassembly: "1",
};

export async function machineCode(engine: ArmEngine, module: Uint8Array): Promise<Uint8Array[]> {
  const command = await armCommand(engine);
  const folder = mkdtempSync(join(tmpdir(), "msm-wasm-arm-"));
  try {
    const path = join(folder, "kernels.wasm");
    writeFileSync(path, module);
    return await (ARM_ENGINES[engine].program === "node" ? fromV8 : fromJavaScriptCore)(command, path);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

async function fromV8(command: string[], path: string): Promise<Uint8Array[]> {
  const listings = (await run([...command, ...V8_FLAGS, GUEST, path]))
    .split("--- WebAssembly code ---")
    .slice(1);
  const functions: Uint8Array[] = [];
  for (const listing of listings) {
    const words = [...listing.matchAll(/^0x\w+ +\w+ +(\w{8}) /gm)].map(([, word]) => Number(`0x${word}`));
    functions[Number(listing.match(/^index: (\d+)/m)?.[1])] = new Uint8Array(Uint32Array.from(words).buffer);
  }
  return functions;
}

/** Its listing cannot decode vector instructions, but gives their addresses. The guest waits while they are read. */
async function fromJavaScriptCore([program, ...args]: string[], path: string): Promise<Uint8Array[]> {
  const guest = spawn(program, [...args, GUEST, path, "warm"], {
    env: { ...ARM_ENVIRONMENT, ...JSC_OPTIONS },
    stdio: ["pipe", "ignore", "pipe"],
  });
  try {
    const addresses: number[][] = [];
    let isWanted = true;
    for await (const line of createInterface(guest.stderr)) {
      if (line.includes("NEXT FUNCTION")) addresses.push([]);
      if (line.includes("ALL WARM")) return await readCode(`/proc/${guest.pid}/mem`, addresses);
      // A function with a loop is compiled a second time, for entering it in the middle.
      if (line.startsWith("Generated")) isWanted = !line.includes("OSR");
      if (!isWanted) continue;
      const found = line.match(/^asm +(?:<\d+> (0x\w+):|.* range (0x\w+)\.\.\.(0x\w+))/) ?? [];
      addresses.at(-1)?.push(...found.slice(1).filter(Boolean).map(Number));
    }
    throw new Error("JavaScriptCore ended before it had compiled the kernels");
  } finally {
    guest.kill("SIGKILL");
  }
}

async function readCode(memoryPath: string, addresses: number[][]): Promise<Uint8Array[]> {
  await using memory = await open(memoryPath);
  const read = async (listed: number[]): Promise<Uint8Array> => {
    const start = Math.min(...listed);
    const code = new Uint8Array(Math.max(...listed) + 4 - start);
    await memory.read(code, 0, code.length, start);
    return code;
  };
  return await Promise.all(addresses.map(read));
}
