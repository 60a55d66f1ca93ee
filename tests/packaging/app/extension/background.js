import "../located/copied.js";

globalThis.runOffscreen = async (job) => {
  await chrome.offscreen.createDocument({ url: "index.html", reasons: ["WORKERS"], justification: "MSM" });
  return chrome.runtime.sendMessage(job);
};
