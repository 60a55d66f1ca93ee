import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { parseCoordinates, parseEncodedPoints } from "../../js/cli/text/points.ts";
import { parseScalars } from "../../js/cli/text/scalars.ts";
import { MAX_VALUES } from "../../js/cli/text/split.ts";
import { decodeText, isText } from "../../js/files/text.ts";
import { le, orderOf, range } from "../files/samples.ts";
import { hex } from "../msm/oracle/encode.ts";
import { full } from "../support/environment.ts";

const order = orderOf("bn254");
const VALUES = [0n, 10n, 255n, 2n ** 64n + 3n, order - 2n];
const decimal = VALUES.map(String);
const prefixed = VALUES.map((value) => `0x${value.toString(16)}`);
const padded = VALUES.map((value) => value.toString(16).padStart(64, "0"));
const littleEndian = VALUES.map((value) => hex(le(value, 32)));
const utf16 = (text) => Buffer.from(text, "utf16le");

function scalars(content, syntax = {}) {
  const file = Buffer.from(content);
  expect(isText(file.subarray(0, 4096))).toBe(true);
  const { bytes, scalarFormat } = parseScalars(decodeText(file), { order, defaultFormat: "le", ...syntax });
  return range(bytes.length / 32).map((i) => {
    const scalar = Buffer.from(bytes.subarray(32 * i, 32 * i + 32));
    return BigInt(`0x${hex(scalarFormat === "be" ? scalar : scalar.reverse())}`);
  });
}

describe("scalars", () => {
  test.each([
    ["decimal lines", `${decimal.join("\n")}\n`],
    ["hex lines", prefixed.join("\n")],
    ["upper case", prefixed.join("\n").toUpperCase()],
    ["hex and decimal mixed", [...decimal.slice(0, 2), ...prefixed.slice(2)].join("\n")],
    ["padded hex that is too large as little-endian bytes", padded.join("\n")],
    ["CRLF and a byte-order mark", `\ufeff${decimal.join("\r\n")}\r\n`],
    ["CR alone, and a DOS end mark", `${decimal.join("\r")}\r\x1a`],
    [
      "blank lines, indentation and comments",
      `# \u6807\u91cf\n\n${decimal.join("\u00a0// a note\n\n\t")}\n\n`,
    ],
    ["a comment in a Windows code page", Buffer.from(`# donn\u00e9es\n${decimal.join("\n")}`, "latin1")],
    ["quotes and commas", decimal.map((text) => `"${text}",`).join("\n")],
    ["curly quotes", decimal.map((text) => `\u201c${text}\u201d`).join("\n")],
    ["UTF-16 from PowerShell", utf16(`\ufeff${decimal.join("\r\n")}`)],
    ["big-endian UTF-16", utf16(`\ufeff${decimal.join("\n")}`).swap16()],
    ["UTF-16 without a mark", utf16(decimal.join("\n"))],
    ["a header", `"scalar"\r\n${decimal.join("\r\n")}`],
    ["a header of any name", `Cl\u00e9s secr\u00e8tes\n${decimal.join("\n")}`],
    ["a title above the header", `Exported: 2024-05-01\n;;\n""\nvalue\n${decimal.join("\n")}`],
    ["one column of several", `id;scalar;note\n${decimal.map((text, i) => `${i};${text};x`).join("\n")}`],
    [
      "a decimal comma in another column",
      `w;scalar;note\n${decimal.map((text) => `1,5;${text};`).join("\n")}`,
    ],
    ["a note with a comma and a URL", `note,value\n${decimal.map((text) => `"a, // b",${text}`).join("\n")}`],
    ["JSON with comments", `// a\n[ # b\n${decimal.map((text) => `"${text}", // c\n`).join("")}]`],
    ["a column of words first", `Scalars,\nnote,scalar\n${decimal.map((text) => `some,${text}`).join("\n")}`],
    ["empty rows", `${decimal.join("\n\t\n;;\n")}\n""\n`],
    ["the index of pandas", `,value\n${decimal.map((text, i) => `${i},${text}`).join("\n")}`],
    ["a Markdown block", ["```json", JSON.stringify(decimal), "```"].join("\n")],
    ["JSON strings", JSON.stringify(decimal)],
    ["indented JSON", JSON.stringify(prefixed, null, 2)],
    ["exact JSON numbers, as Python writes them", `[${decimal.join(", ")}]`],
    ["a JavaScript array", `[\n${decimal.map((text) => `  ${text}n,\n`).join("")}];`],
    ["a Python list of strings", `['${prefixed.join("', '")}']`],
  ])("%s", (_, content) => expect(scalars(content)).toEqual(VALUES));

  test.each([
    ["unpadded hex", prefixed.join("\n").replaceAll("0x", ""), { radix: 16 }],
    ["padded decimal", decimal.map((text) => text.padStart(80, "0")).join("\n"), { radix: 10 }],
    ["big-endian bytes", padded.join("\n"), { defaultFormat: "be" }],
    ["little-endian bytes", littleEndian.join("\n"), { scalarFormat: "le" }],
    ["numbers, whatever the byte order", decimal.join("\n"), { scalarFormat: "be" }],
    ["negative numbers", [-order, 10n - order, 255n, VALUES[3], "\u22122"].join("\n"), { reduce: true }],
    ["a header that could be hex", `a\n${decimal.join("\n")}`, { radix: 10 }],
    ["a blob", `"0x${padded.join("")}"`, { defaultFormat: "be" }],
    ["the hex of a little-endian file", littleEndian.join(""), {}],
  ])("%s, given %j", (_, content, syntax) => expect(scalars(content, syntax)).toEqual(VALUES));

  test("what looks like binary or a header is hex where the user or the file says so", () => {
    expect(scalars("a\n0b101", { radix: 16 })).toEqual([10n, 0xb101n]);
    expect(scalars("ff\n1a")).toEqual([255n, 26n]);
    expect(scalars('["a", "b"]')).toEqual([10n, 11n]);
    expect(scalars(hex(le(11n, 32)), { scalarFormat: "le" })).toEqual([11n]);
  });

  test("no items are no scalars", () => {
    for (const text of ["[]", "\n", "# none"]) expect(scalars(text)).toEqual([]);
  });

  test.each([
    ["1\n20\n3f", /line 2: .* ambiguous.* line 3 has hex.*--radix/],
    ["1\n\n010", /line 3: .* ambiguous/],
    ["1".repeat(64), /line 1: .* ambiguous: decimal or hex/],
    [`0x${padded[0]}\r\n0x${padded[1]}`, /line 2: .* ambiguous.*--scalar-format be/],
    [littleEndian.join("\n"), /line 2: .* ambiguous.*--scalar-format le/],
    [JSON.stringify([1, 2 ** 60], null, 1), /line 3: item 2 .* lost precision/],
    [JSON.stringify([1e30]), /has an exponent and may have lost precision/],
    ["[18446744073709551616]", /lost precision/],
    ["9007199254740993.0", /lost precision/],
    ["1\n2.18882E+76", /line 2: .* lost precision/],
    ["1\n1e5", /line 2: .* exponent/],
    ["1\n-5", /line 2: .* negative; give --reduce/],
    ["1\n(5)", /line 2: .* ambiguous.*negative/],
    ["(5)\n", /line 1: .* ambiguous.*negative/],
    ["(5)\n1", /line 1: .* ambiguous.*negative/],
    ["1\n0b101", /line 2: .* ambiguous.*binary/],
    ["a\n1\n2", /line 1: .* ambiguous.*header/],
    ["\nc0\n0x10", /line 2: .* ambiguous.*header/],
    ["left,right\n1,2", /line 1: .* which columns/],
    ["id,value\n1,2\n3", /line 3: .* the 2 names of the header on line 1/],
    ["id,value\n1,2\n3,4,000", /line 3: .* header/],
    ["id,value,note\n1,2,a\n3,,4", /line 3: .* empty/],
    ["left,right\n1\n2", /line 1: .* which columns/],
    ['value\n1\n""\n2', /line 3: .* empty/],
    ["5,value\n6,7", /line 1: .* 2 values/],
    ["first: 5\n6", /line 1: .* not an item/],
    ["just words", /line 1: .* not an item/],
    ["1.000", /not a whole number/],
    ["7\n1,000", /line 2: .* 2 values/],
    ["value\n7\n1 000", /line 3: .* header/],
    ["NaN\n1", /line 1: .* not a whole/],
    ["O12\n1", /line 1: .* not a whole/],
    ["scalar\n1\nscalar\n2", /line 3: .* not a whole/],
    ["1\n#N/A\n3", /line 2: .* not a whole/],
    ["0x", /not hex/],
    ['["1", ""]', /item 2 is empty/],
    ["[1, null]", /item 2 is not/],
    [`1\n${2n ** 256n}`, /line 2: .* does not fit in 32 bytes/],
    ["9".repeat(1e6), /does not fit/],
    ["\n[1,\n2\n", /line 3: .* cut short/],
    ["[1\n2]", /line 2: a comma/],
    ["[1,\n,2,\n3]", /line 2: a comma/],
    ['1\n"2\n3', /line 2: .* is not closed/],
    ["[[]]", /an item is empty/],
    ['{"scalars": [1]}', /just the list/],
    ["[".repeat(1e6), /cut short/],
    ["[".repeat(1e5) + "]".repeat(1e5), /nest deeper/],
  ])("is refused, with the line (%#)", (text, cause) => expect(() => scalars(text)).toThrow(cause));

  test.skipIf(!full)("more values than the limit are refused", () => {
    expect(() => parseScalars("1\n".repeat(MAX_VALUES + 1), { order })).toThrow(/use a binary file/);
  });
});

test("binary scalars are not taken for text, even behind a byte-order mark", () => {
  for (const value of [0n, 1n, 0x31n, 0xfeffn, 0xfffen, 0xbfbbefn, order - 1n]) {
    expect([isText(le(value, 32)), isText(le(value, 32).reverse())]).toEqual([false, false]);
  }
});

describe("points", () => {
  const sizes = { short: 2, long: 4 };
  const encoded = (text, format = "short") => parseEncodedPoints(text, format, sizes);

  test.each([
    ["0102\r\n\r\n0xABcd", [1, 3]],
    ['[\n"0x0102",\n"abcd"\n]', [2, 3]],
    ["0102abcd", [1, 1]],
    ["index,point\n0,0102\n1,abcd", [2, 3]],
  ])("as hex (%#)", (text, lines) =>
    expect(encoded(text)).toEqual({ points: Buffer.from("0102abcd", "hex"), lines }),
  );

  test("hex of another length names the formats that it fits", () => {
    expect(() => encoded("01020304\n0102", "long")).toThrow(
      /line 2: .* 4 hex digits.* has 8; that length fits short/,
    );
    expect(() => encoded("0102 0304")).toThrow(/--format bigint/);
  });

  test.each([
    "1 2\n3 4",
    "1,2\n3;4",
    "(1, 2)\n(3, 4)",
    '[["1", "2"], [3, 4]]',
    "[1, 2]\n[3, 4]",
    '[["1", "2", "1"], ["3", "4", "1"]]',
    "x,y\n1,2\n3,4",
    "x,y\n[1, 2]\n3,4",
    "x y\n(1, 2)\n(3, 4)",
    "Y\tX\n2\t1\n4\t3",
    "x y z\n1 2 1\n3 4 1",
    '"index","point_x","point_y"\n7,1,2\n8,3,4',
    ",x,y\n0,1,2\n1,3,4",
    "first,second\n1,2\n3,4",
    '{"y": 2, "x": 1}\n{x: 3n, y: "0x4"}',
  ])("as coordinates: %j", (text) => {
    const { points } = parseCoordinates(text, { group: "g1", fieldBytes: 32 });
    expect(points).toEqual([
      { x: 1n, y: 2n },
      { x: 3n, y: 4n },
    ]);
  });

  test.each([
    "1 2 3 4",
    "[[[1, 2], [3, 4]]]",
    '[{"y": {"c1": 4, "c0": 3}, "x": [1, 2]}]',
    "[[1, 2], [3, 4], [1, 0]]",
    "x_c1,x_c0,y_c1,y_c0\n2,1,4,3",
  ])("in G2: %j", (text) => {
    const { points } = parseCoordinates(text, { group: "g2", fieldBytes: 32 });
    expect(points).toEqual([{ x: { c0: 1n, c1: 2n }, y: { c0: 3n, c1: 4n } }]);
  });

  test.each([
    ["1 2\n3 4 1 1", /line 2: .* 4 numbers, and a point of g1 has 2/],
    ["1 2\n3 4 5", /line 2: .* ambiguous.*Jacobian/],
    ["3 4 0", /line 1: .* ambiguous/],
    ["1 -2", /is negative/],
    ['{"x": 1, "x": 2}', /just x and y/],
  ])("bad coordinates: %j", (text, cause) => {
    expect(() => parseCoordinates(text, { group: "g1", fieldBytes: 32 })).toThrow(cause);
  });
});

describe("any text", () => {
  const settings = { seed: 13, numRuns: full ? 20_000 : 300 };
  const spelt = fc
    .tuple(fc.bigInt(1n - order, order - 1n), fc.constantFrom(10, 16), fc.constantFrom('"', "'"))
    .map(([value, radix, quote]) => {
      const digits = (value < 0n ? -value : value).toString(radix);
      const text = `${value < 0n ? "-" : ""}${radix === 16 ? "0x" : ""}${digits}`;
      return { value: (value + order) % order, text, quoted: quote + text + quote };
    });
  const layouts = [
    (items, end) => items.map(({ text }) => text).join(end),
    (items, end) => ["scalar", ...items.map(({ quoted }) => quoted), ""].join(end),
    (items, end) => ["# note", "value,row", ...items.map(({ text }, i) => `${text},${i}`)].join(end),
    (items, end) => `[${items.map(({ quoted }) => quoted).join(`,${end}`)}]`,
  ];

  test("that spells scalars gives them", () => {
    const file = [fc.array(spelt), fc.constantFrom(...layouts), fc.constantFrom("\n", "\r\n", "\r")];
    const property = fc.property(...file, (items, layout, end) => {
      const read = scalars(`${layout(items, end)}${end}`, { reduce: true, scalarFormat: "be" });
      expect(read).toEqual(items.map(({ value }) => value));
    });
    fc.assert(property, settings);
  });

  test("is read, or refused with its line and none of its content", () => {
    const pieces = [
      ..."[]{}(),;:\"' \t\n\r#-.01axye\u00e9",
      "0x",
      "0b",
      "x,y\n",
      "value\n",
      "//",
      "987",
      padded[4],
    ];
    const parsers = [
      (text) => parseScalars(text, { order, reduce: true }),
      (text) => parseEncodedPoints(text, "short", { short: 2 }),
      (text) => parseCoordinates(text, { group: "g1", fieldBytes: 32 }),
      (text) => parseCoordinates(text, { group: "g2", fieldBytes: 32 }),
    ];
    const property = fc.property(fc.array(fc.constantFrom(...pieces), { maxLength: 14 }), (parts) => {
      for (const parse of parsers) {
        try {
          parse(parts.join(""));
        } catch (error) {
          expect(error).toMatchObject({
            code: "BAD_FILE",
            message: expect.stringMatching(/^line \d+: [ -~]+$/),
          });
          expect(error.message).not.toMatch(/987|3064/);
        }
      }
    });
    fc.assert(property, settings);
  });
});
