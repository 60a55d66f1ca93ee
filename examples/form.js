/** What the example pages share: a form that runs one task at a time, and never shows an earlier result. */

const form = document.querySelector("form");
const [button, stop] = form.querySelectorAll("button");
const status = document.querySelector("[role=status]");
const output = document.querySelector("pre");

const SLOW_MS = 3000;

function show(sentence, text = "") {
  status.textContent = sentence;
  output.textContent = text;
}

function setWorking(isWorking) {
  button.disabled = isWorking;
  stop.hidden = !isWorking;
}

/** `task` gets the form's fields and a signal for Stop, and resolves to a sentence and the text to show under it. */
export function onSubmit(task) {
  form.addEventListener("input", () => button.disabled || show(""));
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (button.disabled) return;
    const stopping = new AbortController();
    stop.onclick = () => stopping.abort();
    setWorking(true);
    show("Working…");
    const timer = setTimeout(show, SLOW_MS, "Still working, or waiting for the network…");
    try {
      show(...(await task(form.elements, stopping.signal)));
    } catch (error) {
      show(stopping.signal.aborted ? "Stopped." : `Failed: ${error.message}`);
    }
    clearTimeout(timer);
    setWorking(false);
  });
  setWorking(false);
  show("");
}

/** The bytes of the file that was picked, or else of the sample at `url`. */
export async function pickedOr(input, url, signal) {
  const file = input.files[0] ?? (await fetch(url, { signal, cache: "no-cache" }));
  if (file.ok === false) throw new Error(`${url} answered ${file.status}.`);
  return new Uint8Array(await file.arrayBuffer());
}
