import { expect, test } from "vitest";
import { headlineChart } from "./report/chart.ts";
import { cellText, renderSuite } from "./report/markdown.ts";
import { withSection } from "./report/publish.ts";
import { checkAnswer, race, timed } from "./scenario/race.ts";
import { medianRatio, medianTime, ratio, Unavailable } from "./scenario/results.ts";
import { makespan } from "./scenario/schedule.ts";
import { Bench } from "./scenario/suite.ts";

const ms = (value) => ({ value, unit: "ms" });

const report = (id, rows) => ({
  ...{ suite: "headline", flags: ["--rounds 3"], hardware: "A CPU", versions: ["peer 1.0"] },
  runtime: { id, name: id, version: "9" },
  rows: rows.map((cells) => ({ table: "Caption", cells })),
});

test("a race takes turns, keeps each best time, and cleans up at the end", async () => {
  const events = [];
  const contender = (name, times) => (defer) => {
    defer(() => events.push(`free ${name}`));
    return async () => {
      events.push(name);
      return times.shift();
    };
  };
  const { a, b } = await race({ a: contender("a", [5, 3]), b: contender("b", [7, 9]) }, 2);
  expect(events).toEqual(["a", "b", "a", "b", "free b", "free a"]);
  expect([a.value, b.value, b.samples]).toEqual([3, 7, [7, 9]]);
});

test("one wrong answer voids all of a contender's times, and no one else's", async () => {
  const answers = [1, 2, 1].map((byte) => Uint8Array.of(byte));
  const wrong = () =>
    timed(
      () => answers.shift(),
      (sum) => checkAnswer(sum, Uint8Array.of(1)),
    );
  const absent = () => Promise.reject(new Unavailable("no Go"));
  const times = await race({ wrong: () => wrong, absent, right: () => async () => 4 }, 3);
  expect(cellText(times.wrong)).toBe("**failed**: Wrong answer: 02 instead of 01");
  expect(cellText(times.absent)).toBe("not run: no Go");
  expect(times.right.samples).toEqual([4, 4, 4]);
  expect(ratio(times.wrong, times.right)).toBeUndefined();
});

test("a row that throws is reported under its labels", async () => {
  const rows = [];
  const bench = new Bench("node", {}, (row) => rows.push(row.cells));
  await bench.measure("Caption", { Points: "2^8" }, () => Promise.reject(new Error("no memory")));
  expect(rows).toEqual([{ Points: "2^8", Failure: { error: "no memory" } }]);
});

test("a target is judged on the figure, before it is rounded", () => {
  expect(cellText(ratio(ms(6500), ms(1000), { atLeast: 6.5 }))).toBe("6.50x (≥ 6.5)");
  expect(cellText(ratio(ms(6499), ms(1000), { atLeast: 6.5 }))).toBe("6.50x (**missed:** ≥ 6.5)");
  expect(cellText({ ...ms(1234.5), atMost: 150 })).toBe("1235 ms (**missed:** ≤ 150)");
});

test("simulated threads take tasks in order as they come free", () => {
  expect(makespan([4, 1, 1, 1, 1], [1, 1])).toBe(4);
  expect(makespan([1, 1, 1, 1, 4], [1, 1])).toBe(6);
  expect(makespan([2, 2, 1], [1, 0.25])).toBe(8);
});

test("runtimes share a table, above the command and machine", () => {
  const reports = [report("node", [{ Name: "a|b", Time: ms(2) }]), report("chromium", [{ Time: ms(10) }])];
  expect(renderSuite(reports).split("\n")).toEqual([
    "Caption:",
    "",
    "| Runtime  | Name |    Time |",
    "| -------- | ---- | ------: |",
    "| node     | a\\|b | 2.00 ms |",
    "| chromium |      | 10.0 ms |",
    "",
    "`npm run bench -- headline --runtime node,chromium --rounds 3` on A CPU; node 9, chromium 9, peer 1.0.",
  ]);
});

test("writing a section replaces that section alone", () => {
  const page = "a\n<!-- tables -->\nold\n<!-- /tables -->\nb\n<!-- kzg -->\nkept\n<!-- /kzg -->\n";
  expect(withSection(page, "tables", "$& new")).toBe(page.replace("old", () => "\n$& new\n"));
  expect(() => withSection(page, "rust", "")).toThrow("<!-- rust -->");
});

test("the chart's bars are in proportion, and leave out what failed", () => {
  const speedUps = [ratio(ms(8), ms(1)), undefined, ratio(ms(2), ms(1))];
  const svg = headlineChart(
    report(
      "node",
      speedUps.map((speedUp) => ({ Peer: "peer", "Speed-up": speedUp })),
    ),
  );
  const widths = Array.from(svg.matchAll(/class="wasm" .* width="(\d+)"/g), ([, width]) => Number(width));
  expect(widths).toEqual([4 * widths[1], widths[1]]);
});

test("a median ratio pairs each round's times, and is left out if either side failed", () => {
  const raced = (...samples) => ({ ...ms(Math.min(...samples)), samples });
  const [slow, fast] = [raced(2, 30, 8, 1), raced(1, 10, 2, 5)];
  expect(medianRatio(slow, fast).value).toBe(2.5);
  expect(medianTime(slow).value).toBe(5);
  expect([medianRatio(slow, { error: "" }), medianRatio({ error: "" }, fast)]).toEqual([
    undefined,
    undefined,
  ]);
});
