import { MsmError, messageOf } from "../errors.ts";
import { outOfMemory, toError } from "../pool/errors.ts";
import { isRefusal, isShortage } from "../wasm/surface.ts";
import type { Kind, Place } from "./data.ts";

/** What crates/msm-kzg adds to a refusal. The message is a predicate of the item, or of its field element. */
interface Blame {
  kind?: Kind;
  index: number;
  element?: number;
}

/**
 * The error for what a call of the module threw. `placeOf` names an item. An error's `index` is that of the item in
 * its list, or for a single blob that of its field element.
 */
export function explain(thrown: unknown, placeOf: (kind: Kind, index: number) => Place): MsmError {
  if (thrown instanceof MsmError) return thrown;
  if (!isRefusal(thrown)) {
    return new MsmError(
      "WORKER_FAILED",
      `The wasm instance failed: ${messageOf(thrown)}. Call loadKzg again.`,
      {
        cause: thrown,
      },
    );
  }
  if (isShortage(thrown))
    return outOfMemory(thrown.needed, thrown.allowed, "Raise maxMemory, or split the batch.");
  const { kind, index, element } = thrown as Blame;
  if (!kind) return toError(thrown);
  const place = placeOf(kind, index);
  const subject = element === undefined ? place.name : `Field element ${element} of ${place.name}`;
  return new MsmError(thrown.code, `${subject} ${thrown.message}.`, { index: place.index ?? element });
}
