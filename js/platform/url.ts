import { MsmError } from "../errors.ts";
import { requireGlobals } from "./globals.ts";

export function parseUrl(location: string, base?: string): URL {
  requireGlobals(["URL"], "Pass bytes in place of a location.");
  try {
    return new URL(location, base);
  } catch {
    throw new MsmError("LOAD_FAILED", `${JSON.stringify(location)} is no valid URL here.`);
  }
}
