import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { Plugin } from "vite";
import { root } from "../scripts/lib/paths.mjs";

/** Some development dependencies are under the GPL, and must never reach the page. */
const SHIPPABLE = ["MIT", "Apache-2.0"];

const PACKAGE_FOLDER = /^.*\/node_modules\/(@[^/]+\/)?[^/]+/;

const read = (...path: string[]): string => readFileSync(join(...path), "utf8").trim();

function noticeOf(folder: string): string {
  const { name, version, license } = JSON.parse(read(folder, "package.json"));
  if (!SHIPPABLE.includes(license)) {
    throw new Error(
      `The page imports ${name}, which is under ${license}. It ships only ${SHIPPABLE.join(" and ")}.`,
    );
  }
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  return [`${name} ${version} (${license})`, ...files.map((file) => read(folder, file))].join("\n\n");
}

/** `collect` notes the npm packages in a bundle, the page's or a worker's; `emit` then writes licenses.txt. */
export function licensePlugins(): { collect: Plugin; emit: Plugin } {
  const notices = new Map<string, string>();
  return {
    collect: {
      name: "collect-licenses",
      renderChunk(_code, { moduleIds }) {
        for (const id of moduleIds) {
          const folder = PACKAGE_FOLDER.exec(id)?.[0];
          if (folder && !notices.has(folder)) notices.set(folder, noticeOf(folder));
        }
      },
    },
    emit: {
      name: "emit-licenses",
      generateBundle() {
        const sections = [
          `msm-wasm (MIT OR Apache-2.0)\n\n${read(root, "LICENSE-MIT")}`,
          "arkworks, by the arkworks contributors, compiled to wasm with its dependencies (Apache-2.0)",
          ...[...notices.values()].sort(),
          read(root, "LICENSE-APACHE"),
        ];
        this.emitFile({
          type: "asset",
          fileName: "licenses.txt",
          source: sections.join(`\n\n${"=".repeat(80)}\n\n`),
        });
      },
    },
  };
}
