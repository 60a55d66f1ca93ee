import { badFile } from "../errors.ts";
import { parseInput } from "../witness/json.ts";
import { inFile } from "./failure.ts";
import { openInput, parseText, refuseOtherKind } from "./input.ts";

/** A JSON file, in which bare integers keep every digit. */
export async function readJson(path: string): Promise<{ name: string; value: unknown }> {
  const input = await openInput(path, "scalars");
  const value = await inFile(input.name, async () => {
    if (input.kind === "text") return parseText(input, parseJson);
    await refuseOtherKind(input);
    throw badFile("it is empty, or not JSON text");
  });
  return { name: input.name, value };
}

function parseJson(text: string): unknown {
  try {
    return parseInput(text);
  } catch {
    throw badFile(
      "it is not valid JSON; it may be cut short, or have a comment, a stray comma or a Markdown fence",
    );
  }
}
