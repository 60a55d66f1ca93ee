// The offscreen document.
import "../located/copied.js";

chrome.runtime.onMessage.addListener((job, _sender, respond) => {
  globalThis.run(job).then(respond, (error) => respond(`${error}`));
  return true;
});
