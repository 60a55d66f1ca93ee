// Each codec reads and writes exactly the bytes of the library that owns it.
import { describe, expect, test } from "vitest";
import { concat, countPrefix, encodePoint } from "../msm/oracle/encode.ts";
import { builtGroups, oracleSum, pointsOf, useEngine } from "../msm/support/engine.ts";
import { multiples, samples } from "./owners.ts";

const WRITES_COUNTS = ["arkworks", "gnark-crypto"];

for (const group of builtGroups) {
  describe(group.name, () => {
    const subject = useEngine({ group });
    const own = samples.filter(({ groupName }) => groupName === group.name);
    const coordinates = pointsOf(group, multiples, "bigint");

    for (const { library, content: format, bytes } of own.filter(
      ({ content }) => !content.endsWith("scalars"),
    )) {
      describe(`${format} by ${library}`, () => {
        const count = WRITES_COUNTS.includes(library)
          ? countPrefix(format, multiples.length)
          : new Uint8Array();
        const records = bytes.subarray(count.length);
        const sample = (content) => own.find((each) => each.library === library && each.content === content);

        test("is what the oracle writes", () => {
          expect(concat([count, pointsOf(group, multiples, format)])).toEqual(bytes);
        });

        test("is read", async () => {
          expect(await subject.api.convert(bytes, { format, output: "bigint" })).toEqual(coordinates);
          expect(await subject.api.convert(records, { format, output: "bigint" })).toEqual(coordinates);
        });

        test("is written", async () => {
          expect(await subject.api.convert(coordinates, { format: "bigint", output: format })).toEqual(
            records,
          );
        });

        test("meets the library's own scalars with no further option", async () => {
          const expected = oracleSum(group, multiples, multiples, format);
          expect(await subject.api.msm(bytes, sample("scalars").bytes, { format })).toEqual(expected);
          const montgomery = sample("montgomery-scalars");
          if (montgomery) {
            const options = { format, scalarFormat: "montgomery" };
            expect(await subject.api.msm(bytes, montgomery.bytes, options)).toEqual(expected);
          }
        });

        if (format === "edwards") {
          test("has the generator that toEdwards gives", async () => {
            const generator = [encodePoint(group, "bigint", group.generator)];
            const start = 96 * multiples.indexOf(1n);
            const mapped = await subject.api.toEdwards(generator, { format: "bigint" });
            expect(mapped).toEqual(records.subarray(start, start + 96));
          });
        }
      });
    }
  });
}
