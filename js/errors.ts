export type ErrorCode =
  | "BAD_OPTION"
  | "BAD_LENGTH"
  | "BAD_ENCODING"
  | "NOT_ON_CURVE"
  | "NOT_IN_SUBGROUP"
  | "SCALAR_OUT_OF_RANGE"
  | "BAD_TABLE"
  | "BAD_FILE"
  | "BAD_INPUT"
  | "BAD_WITNESS"
  | "FORGEABLE_KEY"
  | "OUT_OF_MEMORY"
  | "UNSUPPORTED"
  | "LOAD_FAILED"
  | "WORKER_FAILED"
  | "DISPOSED";

interface ErrorDetails {
  index?: number | undefined;
  needed?: number | undefined;
  allowed?: number | undefined;
  cause?: unknown;
}

const BRAND = Symbol.for("msm-wasm.MsmError");

/** Every failure of this package. The engine stays usable after all but `WORKER_FAILED`. */
export class MsmError extends Error {
  override readonly name = "MsmError";
  readonly code: ErrorCode;
  /** The first point or scalar at fault. */
  declare readonly index?: number;
  /** With `OUT_OF_MEMORY`: the bytes that the call needs. */
  declare readonly needed?: number;
  /** With `OUT_OF_MEMORY`: the bytes that it may use. */
  declare readonly allowed?: number;

  constructor(code: ErrorCode, message: string, details: ErrorDetails = {}) {
    const { cause, index, needed, allowed } = details;
    super(message, cause === undefined ? undefined : { cause });
    this.code = code;
    if (index !== undefined) this.index = index;
    if (needed !== undefined) this.needed = needed;
    if (allowed !== undefined) this.allowed = allowed;
    Object.defineProperty(this, BRAND, { value: true });
  }

  /** Each entry, as an ES module and as CommonJS, has its own copy of this class. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    return typeof value === "object" && value !== null && BRAND in value;
  }
}

export function badOption(message: string): MsmError {
  return new MsmError("BAD_OPTION", message);
}

export function badFile(sentence: string): MsmError {
  return new MsmError("BAD_FILE", `${sentence}.`);
}

export function hasCode(error: unknown, ...codes: ErrorCode[]): error is MsmError {
  return error instanceof MsmError && codes.includes(error.code);
}

/** The same error with one more sentence. */
export function withHint(error: MsmError, hint: string): MsmError {
  return new MsmError(error.code, `${error.message} ${hint}`, error);
}

/** What a foreign exception says, without a final full stop. */
export function messageOf(error: unknown): string {
  const text = (error as Error | undefined)?.message ?? error;
  return String(text).replace(/\.$/, "");
}
