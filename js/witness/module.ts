import type { Range } from "../circom/snapshot.ts";
import { badFile, messageOf } from "../errors.ts";
import { locate } from "../source/file.ts";
import { whatItIs } from "../source/identify.ts";
import { openSource, readAll } from "../source/open.ts";
import { cannotCompile, isModule } from "../start/assets.ts";
import { canCompileWasm } from "../start/probe.ts";
import { abortable } from "../util/abort.ts";
import type { Bytes } from "../util/bytes.ts";
import { optimize, readMark } from "./optimize.ts";

/** What js/circom/runner.ts provides, and what it needs of every version. */
const IMPORTS =
  /^runtime\.(exceptionHandler|printErrorMessage|writeBufferMessage|showSharedRWMemory|printDebug)$/;
const EXPORTS = [
  "memory",
  "getVersion",
  "getSharedRWMemoryStart",
  "getInputSize",
  "setInputSignal",
  "getWitness",
];

/** A witness module of circom 2. */
export interface WitnessModule {
  module: WebAssembly.Module;
  /** A range of its memory that is known to start empty. */
  blank: Range | undefined;
  kind: "optimized" | "as given";
  /** Why it runs as given. */
  notes: string[];
  /** Whether it has a call for the size of an input, as those of circom 2.0.3 have not. */
  tellsSizes: boolean;
  /** From circom 2.0.7, `log()` takes several arguments. */
  logsPieces: boolean;
}

export async function loadWitnessModule(
  source: unknown,
  mayOptimize: boolean,
  signal: AbortSignal,
): Promise<WitnessModule> {
  const { module, failure } = isModule(source)
    ? { module: source as WebAssembly.Module, failure: undefined }
    : await compile(source, mayOptimize, signal);
  const imports = WebAssembly.Module.imports(module).map(({ module, name }) => `${module}.${name}`);
  const exports = WebAssembly.Module.exports(module).map(({ name }) => name);
  if (imports.includes("env.memory") && exports.includes("getNVars")) {
    throw badFile(
      "The circuit is from circom 1. Compute its witness with snarkjs's wtns.calculate, and pass that to prove",
    );
  }
  const lacking = EXPORTS.find((name) => !exports.includes(name));
  if (lacking) throw badFile(`The circuit is no witness module of circom 2: it does not export ${lacking}`);
  const unknown = imports.find((name) => !IMPORTS.test(name));
  if (unknown) throw badFile(`The circuit imports ${unknown}, which no known version of circom 2 does`);
  const blank = mayOptimize ? readMark(module) : undefined;
  return {
    module,
    blank,
    kind: blank ? "optimized" : "as given",
    notes: blank ? [] : [`The circuit runs as given: ${whyAsGiven(source, mayOptimize, failure)}.`],
    tellsSizes: exports.includes("getInputSignalSize"),
    logsPieces: imports.includes("runtime.writeBufferMessage"),
  };
}

export interface Compiled {
  module: WebAssembly.Module;
  bytes: Bytes;
  /** Why a sound module could not be rewritten. It can still run. */
  failure?: string | undefined;
}

export async function compile(given: unknown, mayOptimize: boolean, signal: AbortSignal): Promise<Compiled> {
  const source = locate(given, "circuit");
  if (!canCompileWasm()) throw cannotCompile("circuit");
  const bytes = await readAll(await openSource(source, signal));
  let failure: string | undefined;
  try {
    const optimized = mayOptimize && (await optimize(bytes, signal));
    if (optimized)
      return { module: await abortable(WebAssembly.compile(optimized), signal), bytes: optimized };
  } catch (error) {
    signal.throwIfAborted();
    failure = messageOf(error);
  }
  const refuse = (error: unknown): never => {
    const isWasm = bytes[0] === 0 && bytes[1] === "a".charCodeAt(0);
    const what = isWasm
      ? `damaged or cut short (${messageOf(error)})`
      : (whatItIs(bytes) ?? "no WebAssembly");
    throw badFile(`The circuit must be the .wasm file that circom writes, but it is ${what}`);
  };
  return { module: await abortable(WebAssembly.compile(bytes).catch(refuse), signal), bytes, failure };
}

function whyAsGiven(source: unknown, mayOptimize: boolean, failure: string | undefined): string {
  if (failure) return `it could not be rewritten (${failure})`;
  if (!mayOptimize) return "optimizeCircuit is false";
  if (isModule(source))
    return "it is already compiled. Pass its bytes, or compile the result of optimizeCircuit";
  return "its field arithmetic is not that of a known version of circom 2";
}
