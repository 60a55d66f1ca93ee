import { expect, test } from "@playwright/test";
import { fitToCurve } from "../../web-demo/src/conflicts.ts";
import { peerFindings, scalingRows } from "../../web-demo/src/report/findings.ts";
import { toJson } from "../../web-demo/src/report/json.ts";
import { toMarkdown } from "../../web-demo/src/report/markdown.ts";
import { noticesOf } from "../../web-demo/src/report/notices.ts";
import { tablesOf } from "../../web-demo/src/report/tables.ts";
import { answerOf, verdictOf } from "../../web-demo/src/report/verdict.ts";
import { DEFAULTS, parseSettings, toQuery } from "../../web-demo/src/settings.ts";
import { headlineOf } from "../../web-demo/src/view/answers.ts";

const reportOf = (kind, rows, rest = {}) => ({
  kind,
  status: "complete",
  settings: DEFAULTS,
  failedDownloads: [],
  rows,
  ...rest,
});

function row(ms, rest = {}) {
  const timing = { verified: true, ms, coldMs: ms, warmMs: [ms], loadMs: 1, spread: 0.01 };
  return { list: "results", implementation: "msm-wasm", n: 65536, ...timing, ...rest };
}

test.describe("the comparison", () => {
  const path = (backend, ms, rest = {}) => row(ms, { backend, plan: { accumulator: "affine" }, ...rest });
  const auto = path("fma", 100, { accumulator: "auto" });
  const judge = (rows, rest?) => verdictOf(reportOf("compare", [auto, ...rows], rest));

  test("says no only beyond a tie and the noise, and yes only if no path could be faster", () => {
    expect(judge([path("fma", 105), path("simd", 80)])).toEqual({
      autoIsFastest: false,
      conclusive: true,
      text: "Auto chose FMA, Affine, but SIMD, Affine took 20% less time.",
    });
    expect(answerOf(judge([path("fma", 101), path("simd", 130)]))).toBe("Yes");
    expect(answerOf(judge([path("simd", 200, { spread: 0.3 })]))).toBe("Yes");
    expect(judge([path("simd", 98)]).text).toContain("counts as a tie");
    expect(judge([path("simd", 80)], { status: "stopped" })).toBeUndefined();
  });

  test("could not tell while times are noisy", () => {
    const noisy = [
      judge([path("simd", 80, { spread: 0.3 })]),
      judge([path("simd", 150), path("portable", 110, { spread: 0.3 })]),
      judge([path("fma", 150), path("simd", 90)]),
      judge([path("simd", 110), path("fma", 160, { list: "recheck" })]),
      judge([path("simd", 200)], { wasHidden: true }),
    ];
    expect(noisy.map(answerOf)).toEqual(Array(5).fill("Could not tell"));
    expect(noisy.map(({ autoIsFastest }) => autoIsFastest)).toEqual([true, true, false, true, true]);
  });
});

test("a row of another engine is labelled so, and is taken for neither drift nor scaling", () => {
  const [info, other] = [
    { backend: "fma", mode: "shared" },
    { backend: "simd", mode: "sharded" },
  ];
  const strays = [
    row(300, { ...other, list: "scaling", threads: 1 }),
    row(200, { ...other, list: "recheck" }),
  ];
  const report = reportOf("quick", [row(100, info), ...strays], { info });
  expect(noticesOf(report)).toMatchObject([{ text: expect.stringContaining("fell back") }]);
  expect(scalingRows(report)).toEqual([]);
  for (const { title, lines } of tablesOf(report).slice(1)) {
    expect(title).toContain("SIMD · sharded");
    expect(lines[0].caveats).toEqual([expect.stringContaining("Ran on SIMD in sharded mode")]);
  }
});

test("a table is claimed only if it was built, and a noisy time says so", () => {
  const settings = { ...DEFAULTS, table: 16 };
  const withTable = (method, spread) =>
    reportOf("quick", [row(100, { plan: { method }, spread })], { settings });
  expect(headlineOf(withTable("bgmw"))).toMatchObject({
    finding: expect.stringContaining("with a table"),
    caveats: [],
  });
  const plain = withTable("none", 0.2);
  expect(headlineOf(plain).finding).not.toContain("table");
  expect(headlineOf(plain).caveats.join()).toContain("Noisy: its calls varied by ±20%");
  for (const text of [toMarkdown(plain), toJson(plain)])
    expect(text).toMatch(/No table was built at 2¹⁶.*Noisy/s);
});

test("options that do not apply together are explained", () => {
  const asked = { ...DEFAULTS, curve: "pallas", group: "g2", peers: ["montgomery"] };
  expect(fitToCurve(asked)).toEqual({
    settings: { ...asked, group: "g1", peers: [] },
    problems: [
      "Pallas has no G2, so the group is now G1.",
      "montgomery does not run on Pallas G1, so it is left out.",
    ],
  });
  const warnings = (kind, changes) =>
    noticesOf(reportOf(kind, [], { settings: { ...DEFAULTS, ...changes } })).map(({ text }) => text);
  expect(warnings("quick", { mode: "inline", threads: 4 })).toEqual([
    expect.stringContaining("has one thread"),
  ]);
  expect(warnings("compare", { backend: "simd" })).toEqual([
    expect.stringMatching(/these options: backend\.$/),
  ]);
  expect(warnings("proof", { curve: "vesta", threads: 2 })).toEqual([
    expect.stringMatching(/these options: curve\.$/),
  ]);
  expect(warnings("quick", { backend: "simd" })).toEqual([]);
});

test("a peer is compared at a size that both ran, whoever wins", () => {
  const peer = (ms, n) => row(ms, { list: "peers", implementation: "arkworks", n });
  const ours = [row(10, { n: 4096 }), row(100), row(400, { list: "scaling", threads: 1 })];
  expect(peerFindings(reportOf("quick", [...ours, peer(50, 4096)]))).toEqual([
    "5.0× faster than arkworks in wasm at 2¹² points.",
  ]);
  expect(peerFindings(reportOf("quick", [...ours, peer(200, 65536)]))).toEqual([
    "2.0× faster than arkworks in wasm, and 2.0× slower thread for thread.",
  ]);
});

test("drift is reported in either direction, and noise is not", () => {
  const warnings = (first, last) =>
    noticesOf(reportOf("quick", [row(first), row(last, { list: "recheck" })]));
  expect(warnings(100, 130)[0].text).toContain("heated up");
  expect(warnings(100, 70)[0].text).toContain("busy at first");
  expect([...warnings(100, 115), ...warnings(1, 2)]).toEqual([]);
});

test("a reason stays text in Markdown", () => {
  const skipped = { list: "results", implementation: "msm-wasm", n: 256, reason: "a|b\n<i>[c]" };
  expect(toMarkdown(reportOf("quick", [skipped]))).toContain(String.raw`| 2⁸ | Skipped: a\|b \<i\>\[c\] |`);
});

test("settings survive the URL, and a curve refuses what it lacks", () => {
  const parse = (query) => parseSettings(new URLSearchParams(query));
  const settings = { ...DEFAULTS, curve: "vesta", sizes: [9, 20], threads: 3, peers: [], peerLimit: 0 };
  expect(parse(toQuery(settings))).toEqual({ settings, problems: [] });

  const refused = parse("curve=vesta&group=g2&accumulator=edwards&peers=montgomery&sizes=&threads=1,2");
  expect(refused.settings).toEqual({ ...DEFAULTS, curve: "vesta" });
  expect(refused.problems).toHaveLength(5);
});
