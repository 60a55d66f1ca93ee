import { toJson } from "../report/json.ts";
import { toMarkdown } from "../report/markdown.ts";
import type { Report } from "../report/report.ts";
import { byId, element } from "./dom.ts";

function say(text: string): void {
  byId("export-status").textContent = text;
}

async function copyMarkdown(report: Report): Promise<void> {
  const markdown = toMarkdown(report);
  try {
    await navigator.clipboard.writeText(markdown);
    say("Copied as Markdown.");
  } catch {
    // Plain HTTP and many WebViews have no clipboard.
    const box = byId<HTMLTextAreaElement>("markdown");
    box.hidden = false;
    box.value = markdown;
    box.select();
    say("This browser does not let the page copy. Copy the text below.");
  }
}

function saveJson(report: Report): void {
  const name = `msm-wasm-${report.kind}-${report.date.slice(0, 19).replaceAll(":", "")}.json`;
  const href = URL.createObjectURL(new Blob([toJson(report)], { type: "application/json" }));
  element("a", { href, download: name }).click();
  // Safari reads the blob only once the user has confirmed the download.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  say(`Saving ${name}.`);
}

/** Offers a finished report for export, or withdraws the offer. */
export function showExport(report: Report | undefined): void {
  byId("export").hidden = !report;
  if (!report) return;
  byId("markdown").hidden = true;
  byId("copy-markdown").onclick = () => copyMarkdown(report);
  byId("save-json").onclick = () => saveJson(report);
  say("Nothing is sent anywhere. The JSON also has every sample and phase time.");
}
