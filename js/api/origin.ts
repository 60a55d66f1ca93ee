/** Options about points, given to a call on bases that are loaded already. */
import { badOption } from "../errors.ts";
import type { Format, Validation } from "../types.ts";
import type { AnyOptions } from "./options.ts";

/** How some bases were loaded. */
export interface Origin {
  format: Format;
  validate: Validation;
  /** The hashes that their sources were checked against. */
  integrity: readonly string[];
  /** The values of `countPrefix` that would have loaded the same points. */
  countPrefix: readonly boolean[];
}

const STRICTNESS: readonly Validation[] = ["none", "curve", "subgroup"];

/** Refuses what asks for other points, or for a check that was not made. */
export function checkAgreement(origin: Origin, options: AnyOptions): void {
  const { format = origin.format, validate = "none", integrity, countPrefix } = options;
  const refuse = (how: string, fix = "Give the option where the points come in"): never => {
    throw badOption(`These bases were loaded ${how}. ${fix}.`);
  };
  if (format !== origin.format) {
    refuse(`in format "${origin.format}", not "${format}"`, "For the format of the result, pass output");
  }
  if (STRICTNESS.indexOf(validate) > STRICTNESS.indexOf(origin.validate)) {
    refuse(`with validate "${origin.validate}", not "${validate}"`);
  }
  if (integrity !== undefined && String(integrity) !== String(origin.integrity)) {
    refuse("without this integrity");
  }
  if (countPrefix !== undefined && !origin.countPrefix.includes(countPrefix)) {
    refuse(`otherwise than with countPrefix ${countPrefix}`);
  }
}
