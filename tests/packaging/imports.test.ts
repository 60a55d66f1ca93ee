import { expect, test } from "vitest";
import { importFaults } from "../../scripts/checks/imports.mjs";

const core = (path) => `crates/msm-core/src/${path}.rs`;
const wasm = (path) => `crates/msm-wasm/src/${path}.rs`;

test.for([
  [
    "two files, through a type",
    { "js/a.ts": 'import type { B } from "./b.ts";', "js/b.ts": 'export {\n  a,\n} from "./a.ts";' },
    "A circle of js/a.ts, js/b.ts",
  ],
  [
    "three folders whose files have no circle",
    {
      "js/a/one.ts": 'import "../b/one.ts";',
      "js/b/two.ts": 'const later = () => import("../c/deep/one.ts");',
      "js/c/two.mjs": '/** @type {import("../a/two.ts").A} */',
    },
    "A circle of js/a, js/b, js/c",
  ],
  ["a tool that uses tests", { "bench/a.ts": 'import { b } from "../tests/b.ts";' }, "belongs in tooling/"],
  [
    "a higher layer of the core, in a list",
    { [core("curve/glv")]: "use crate::{field::{Field, uint}, codec::Format};" },
    "curve/glv imports crates/msm-core/src/codec, which is in a higher layer",
  ],
  ["the same through super", { [core("field/mod")]: "use super::msm::Job;" }, "higher layer"],
  [
    "a circle within a layer",
    { [core("msm/task")]: "fn a() { crate::ntt::b() }", [core("ntt/mod")]: "use crate::msm;" },
    "A circle of",
  ],
  ["a module without a layer", { [core("novel")]: "use crate::field;" }, "novel has no layer"],
  [
    "a circle of wasm modules",
    { [wasm("job")]: "use crate::msm::A;", [wasm("msm")]: "use crate::{Spec, job};" },
    "A circle of crates/msm-wasm/src/job, crates/msm-wasm/src/msm",
  ],
])("the check of imports finds %s", ([, sources, message]) => {
  expect(importFaults(sources)).toEqual([expect.stringContaining(message)]);
});

test("it allows what points down, and leaves comments and Rust tests alone", () => {
  const sources = {
    "js/a/one.ts": 'import { b } from "../b/one.ts";\nimport { c } from "../c.ts";',
    "js/b/one.ts": 'import { c } from "../c.ts";',
    [core("msm/task")]: "use super::Job;\nuse crate::{Error, bases::{groth16, Bases}, msm::terms};",
    [core("field/prime")]: "/// See [`crate::msm`].\n#[cfg(test)]\nmod tests {\n    use crate::curves;\n}",
    [core("tests/field")]: "use crate::curves;",
  };
  expect(importFaults(sources)).toEqual([]);
});
