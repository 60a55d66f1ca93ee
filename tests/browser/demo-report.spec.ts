import { expect, test } from "@playwright/test";
import { noticesOf, peerFindings, verdictOf } from "../../web-demo/src/report/findings.ts";
import { toMarkdown } from "../../web-demo/src/report/markdown.ts";
import { DEFAULTS, parseSettings, toQuery } from "../../web-demo/src/settings.ts";

const reportOf = (kind, rows, rest = {}) => ({ kind, status: "complete", settings: DEFAULTS, rows, ...rest });

function row(ms, rest = {}) {
  return { list: "results", implementation: "msm-wasm", n: 65536, verified: true, ms, spread: 0.01, ...rest };
}

test("auto loses only to another path, and only beyond the noise", () => {
  const auto = row(100, { accumulator: "auto", backend: "fma", plan: { accumulator: "affine" } });
  const forced = (backend, ms, spread = 0.01) =>
    row(ms, { backend, spread, plan: { accumulator: "affine" } });
  const judge = (...rows) => verdictOf(reportOf("compare", [auto, ...rows]));

  expect(judge(forced("fma", 105), forced("simd", 80))).toEqual({
    autoIsFastest: false,
    text: "Auto chose FMA, Affine, but SIMD, Affine took 20% less time.",
  });
  expect(judge(forced("fma", 70), forced("simd", 80)).autoIsFastest).toBe(true);
  expect(judge(forced("fma", 82), forced("simd", 80)).text).toContain("within the noise");
  expect(judge(forced("simd", 97)).text).toContain("within the noise");
  expect(judge(forced("simd", 80, 0.3)).text).toContain("within the noise");
  expect(verdictOf(reportOf("compare", [auto, forced("simd", 80)], { status: "stopped" }))).toBeUndefined();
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
