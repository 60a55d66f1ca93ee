// Flags that several commands share.

import { Command, InvalidArgumentError, Option } from "commander";
import { BACKENDS, CURVES } from "../manifest.ts";
import type { Curve, EngineOptions, Format, GroupName, ScalarFormat, Validation } from "../types.ts";
import { STANDARD_STREAM } from "./streams.ts";
import type { Radix } from "./text/numbers.ts";

export interface EngineFlags
  extends Pick<EngineOptions, "threads" | "mode" | "backend" | "maxMemory" | "timeoutMs"> {
  json?: boolean;
}

export interface PointFlags {
  points: string[];
  curve?: Curve;
  group?: GroupName;
  format?: Format;
  section?: string;
  lagrange?: number;
  countPrefix?: boolean;
  validate?: Validation;
  radix?: Radix;
  binary?: boolean;
}

export interface ScalarFlags {
  scalarFormat?: ScalarFormat;
  reduce?: boolean;
  radix?: Radix;
}

export const FORMATS: Format[] = [
  "arkworks",
  "arkworks-compressed",
  "gnark",
  "gnark-compressed",
  "zcash",
  "zcash-compressed",
  "snarkjs",
  "evm",
  "halo2",
  "halo2-legacy",
  "edwards",
  "bigint",
];
const UNITS = ["", "k", "m", "g"];

/** A parser of whole numbers, which may be written 2^k. */
export function integer(min = 0, max = Number.MAX_SAFE_INTEGER): (text: string) => number {
  return (text) => {
    const [, power, digits] = /^(2\^|2\*\*)?(\d+)$/.exec(text) ?? [];
    const value = power ? 2 ** Number(digits) : Number(digits);
    if (value >= min && value <= max) return value;
    const range = max === Number.MAX_SAFE_INTEGER ? `of at least ${min}` : `from ${min} to ${max}`;
    throw new InvalidArgumentError(`It must be a whole number ${range}.`);
  };
}

export function byteSize(text: string): number {
  const [, amount, unit = ""] = /^(\d+(?:\.\d+)?) ?(?:([kmg])i?)?b?$/.exec(text.toLowerCase()) ?? [];
  if (!amount) throw new InvalidArgumentError("It must be a size such as 1048576, 64MiB or 1.5GiB.");
  return Math.floor(Number(amount) * 1024 ** UNITS.indexOf(unit));
}

/** Standard output under its other names must not get a summary after the data either. */
export function outputPath(path: string): string {
  return ["/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"].includes(path) ? STANDARD_STREAM : path;
}

export function option(flags: string, description: string, parse?: (text: string) => unknown): Option {
  return parse ? new Option(flags, description).argParser(parse) : new Option(flags, description);
}

export function choice(flags: string, description: string, choices: readonly string[]): Option {
  return new Option(flags, description).choices(choices);
}

export const curveOption = () => choice("--curve <curve>", "the curve", CURVES);
export const groupOption = () => choice("--group <group>", "the group; g1 if not given", ["g1", "g2"]);
export const validateOption = () =>
  choice("--validate <check>", "what each point must be in; subgroup if not given", [
    "subgroup",
    "curve",
    "none",
  ]);
export const formatOption = (flags: string, description: string) => choice(flags, description, FORMATS);

export function pointOptions({ required }: { required: boolean }): Option[] {
  const files =
    "files of points, read one after another: binary, text, zkey, ptau, KZG setup or halo2's params, gzipped or not; - is standard input";
  return [
    option("--points <files...>", files).makeOptionMandatory(required),
    curveOption(),
    groupOption(),
    formatOption("--format <format>", "format of the points"),
    option("--section <name>", 'which points of a file that has several sets; "inspect" lists them'),
    option("--lagrange <n>", "take the ptau section's Lagrange basis of n points", integer(1)),
    option("--count-prefix", "each file of points starts with a count"),
    option("--no-count-prefix", "no file of points starts with a count"),
    validateOption(),
    option("--radix <10|16>", "how to read numbers in text that have no 0x", (text) => {
      if (text !== "10" && text !== "16") throw new InvalidArgumentError("It must be 10 or 16.");
      return Number(text);
    }),
    option("--binary", "take files as plain bytes, even if they look like text, gzip or a container"),
  ];
}

export function tuningOptions(...names: ("accumulator" | "window" | "glv" | "method")[]): Option[] {
  const options = {
    accumulator: [choice("--accumulator <name>", "how buckets are summed", ["edwards", "xyzz", "affine"])],
    window: [option("--window <bits>", "window width", integer(2, 20))],
    glv: [option("--glv", "split scalars with the endomorphism"), option("--no-glv", "do not split scalars")],
    method: [choice("--method <name>", "kind of table", ["bgmw", "lfg"])],
  };
  return names.flatMap((name) => options[name]).map((each) => each.helpGroup("Tuning (unstable):"));
}

function engineOptions(): Option[] {
  return [
    option("--threads <n>", "threads that compute; the machine's cores if not given", integer(1)),
    choice("--mode <mode>", "how threads share the work", ["auto", "shared", "sharded", "inline"]),
    choice("--backend <backend>", "field arithmetic", ["auto", ...BACKENDS]),
    option("--max-memory <size>", "most wasm memory to use, such as 512MiB", byteSize),
    option("--timeout-ms <ms>", "longest wait for the engine to start", integer(1)),
  ].map((each) => each.helpGroup("Engine:"));
}

/** A command with its own options, those of the engine, `--json`, and examples under its help. */
export function defineCommand(name: string, summary: string, options: Option[], examples: string[]): Command {
  const command = new Command(name).description(summary);
  const json = option("--json", "print the outcome, or the error, as one line of JSON");
  for (const each of [...options, json, ...engineOptions()]) command.addOption(each);
  const lines = examples.map((example) => `  msm-wasm ${name} ${example}`.trimEnd());
  return command.addHelpText("after", `\nExamples:\n${lines.join("\n")}`);
}
