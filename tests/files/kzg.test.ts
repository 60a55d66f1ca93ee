import { gzipSync } from "node:zlib";
import { readKzgSetup } from "msm-wasm/files";
import { expect, test } from "vitest";
import { isKzgSetup } from "../../js/files/kzg.ts";
import { hex } from "../msm/oracle/encode.ts";
import { KZG, kzgJson, kzgText, zcashHex } from "./samples.ts";

const lines = kzgText.trim().split("\n");
const joined = Object.fromEntries(Object.entries(KZG).map(([key, points]) => [key, points.join("")]));

test.each([
  ["c-kzg's text", kzgText],
  ["CRLF, a byte-order mark and blank lines", `\ufeff${kzgText.replaceAll("\n", "\r\n\r\n")}`],
  ["upper case, without a last line break", kzgText.trim().toUpperCase()],
  ["UTF-16", Buffer.from(`\ufeff${kzgText}`, "utf16le")],
  ["the specifications' JSON", kzgJson],
  ["kzg-wasm's JSON", JSON.stringify(joined)],
  [
    "JSON with the older keys",
    JSON.stringify({
      setup_G1: KZG.g1_monomial,
      setup_G2: KZG.g2_monomial,
      setup_G1_lagrange: KZG.g1_lagrange,
    }),
  ],
])("reads %s", async (_, content) => {
  const { curve, format, points } = await readKzgSetup(Buffer.from(content));
  expect([curve, format]).toEqual(["bls12-381", "zcash-compressed"]);
  expect(hex(points.g1Lagrange)).toBe(joined.g1_lagrange);
  expect(hex(points.g1Monomial)).toBe(joined.g1_monomial);
  expect(hex(points.g2Monomial)).toBe(joined.g2_monomial);
  expect(hex(points.g1LagrangeBitReversed)).toBe(zcashHex("g1", [10, 14, 12, 16, 11, 15, 13, 17]).join(""));
});

test("coordinates that begin with infinity are not taken for a setup", () => {
  expect(isKzgSetup(kzgText)).toBe(true);
  expect(isKzgSetup(`0 0\n0x${"1a".repeat(48)} 0x${"1b".repeat(48)}\n`)).toBe(false);
});

test("an older file has no monomial G1 points", async () => {
  const { points } = await readKzgSetup(Buffer.from(lines.slice(0, 12).join("\n")));
  expect([hex(points.g1Lagrange), hex(points.g1Monomial)]).toEqual([joined.g1_lagrange, ""]);
});

test.each([
  ["an empty file", "", /it ends where a count/],
  ["an error page", "<html>", /it is an HTML page/],
  ["gzip", gzipSync(kzgText), /gzipped/],
  ["a missing end", lines.slice(0, -1).join("\n"), /cut short: 7 of 8 monomial/],
  ["a huge count", lines.with(0, "999999999").join("\n"), /line 11 /],
  ["a bad digit", lines.with(4, `g${lines[4].slice(1)}`).join("\r\n"), /line 5 .* 96 hex digits/],
  ["more after the end", `${kzgText}\n00`, /after its last point, at line 22/],
  [
    "monomial points first",
    [8, 2, ...KZG.g1_monomial, ...KZG.g2_monomial].join("\n"),
    /in place of Lagrange/,
  ],
  ["no power of two", [3, 0, ...KZG.g1_lagrange.slice(0, 3)].join("\n"), /3 Lagrange points/],
  ["broken JSON", kzgJson.slice(0, -9), /not valid JSON/],
  ["a missing list", JSON.stringify({ ...KZG, g2_monomial: undefined }), /"g2_monomial"/],
  [
    "a null point",
    JSON.stringify({ ...KZG, g1_lagrange: KZG.g1_lagrange.with(2, null) }),
    /g1_lagrange\[2\]/,
  ],
  [
    "unequal lists",
    JSON.stringify({ ...KZG, g1_monomial: KZG.g1_monomial.slice(1) }),
    /8 Lagrange .* 7 monomial/,
  ],
  ["a flood of brackets", `{"g1_lagrange":${"[".repeat(1e6)}`, /some other JSON/],
  ["a file past the limit", Buffer.alloc(2 ** 25 + 1), /limit is 32 MiB/],
])("refuses %s", async (_, content, cause) => {
  const reading = readKzgSetup(Buffer.from(content));
  await expect(reading).rejects.toMatchObject({ code: "BAD_FILE", message: expect.stringMatching(cause) });
});
