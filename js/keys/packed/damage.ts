import { badFile, type MsmError } from "../../errors.ts";
import type { Reader } from "../../source/reader.ts";

export function damaged(evidence: string): MsmError {
  return badFile(`The packed key is damaged: ${evidence}. Fetch or pack it again`);
}

/** After a short read. If the source failed, which a reader tells only when asked again, this rejects. */
export async function cutShort(reader: Reader): Promise<MsmError> {
  await reader.next();
  return damaged(`it is cut short, after ${reader.position} bytes`);
}

/** For a block that passed its checksum, and that no writer makes. */
export function malformed(): MsmError {
  return damaged("a block does not decode");
}

export function unfitToPack(reason: string): MsmError {
  return badFile(`The key cannot be packed: ${reason}`);
}
