/** What the example pages share: a form that runs one task at a time, and never shows an earlier result. */

const form = document.querySelector("form");
const button = form.querySelector("button");
const status = document.querySelector("[role=status]");
const output = document.querySelector("pre");

function show(sentence, text = "") {
  status.textContent = sentence;
  output.textContent = text;
}

/** `task` gets the form's fields, and resolves to a sentence and the text to show under it. */
export function onSubmit(task) {
  form.addEventListener("input", () => button.disabled || show(""));
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (button.disabled) return;
    button.disabled = true;
    show("Working…");
    try {
      show(...(await task(form.elements)));
    } catch (error) {
      show(`Failed: ${error.message}`);
    }
    button.disabled = false;
  });
}

/** The bytes of the file that was picked, or else of the sample at `url`. */
export async function pickedOr(input, url) {
  const file = input.files[0] ?? (await fetch(url));
  if (file.ok === false) throw new Error(`${url} answered ${file.status}.`);
  return new Uint8Array(await file.arrayBuffer());
}
