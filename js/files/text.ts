// Text as editors, shells and spreadsheets save it: UTF-8, UTF-16 or a Windows code page.

/** Bytes from the start of a file that tell its kind. */
export const HEAD_BYTES = 4096;

const ASCII = /[ -~\s]/g;
/** Control characters other than white space and the end-of-file mark of DOS. */
const CONTROL = /[^\P{Cc}\s\cZ]/u;

function encodingOf([first, second]: Uint8Array): string {
  if ((first === 0xff && second === 0xfe) || (first !== 0 && second === 0)) return "utf-16le";
  if ((first === 0xfe && second === 0xff) || (first === 0 && second !== 0)) return "utf-16be";
  return "utf-8";
}

/** Decodes text, without its byte-order mark. A byte that does not decode becomes U+FFFD. */
export function decodeText(bytes: Uint8Array): string {
  return new TextDecoder(encodingOf(bytes)).decode(bytes);
}

/** Whether a file that starts so is text. One random 32-byte scalar passes with odds below 2^-30. */
export function isText(head: Uint8Array): boolean {
  const encoding = encodingOf(head);
  // Streaming holds back a character that the head cuts in two.
  const text = new TextDecoder(encoding).decode(head, { stream: true });
  if (head.length === 0 || CONTROL.test(text)) return false;
  if (encoding === "utf-8" && !text.includes("\ufffd")) return true;
  return text.replace(ASCII, "").length <= text.length / 10;
}

/** The bytes of an even number of hex digits. */
export function hexToBytes(digits: string): Uint8Array<ArrayBuffer> {
  const nibble = (index: number) => {
    const code = digits.charCodeAt(index);
    return (code & 15) + 9 * (code >> 6);
  };
  const bytes = new Uint8Array(digits.length / 2);
  for (let i = 0; i < bytes.length; i++) bytes[i] = 16 * nibble(2 * i) + nibble(2 * i + 1);
  return bytes;
}

/** The digits of a hex string, with or without 0x. */
export function hexDigits(text: string): string | undefined {
  return /^(?:0x)?([\da-f]+)$/i.exec(text)?.[1];
}

/** Part of a file for a message: short, and with nothing that a terminal would act on. */
export function excerpt(text: string): string {
  const short = text.length > 32 ? `${text.slice(0, 20)}...${text.slice(-8)}` : text;
  const escaped = (char: string) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return `"${short.replace(/[^ -~]/g, escaped)}"`;
}

/** LF, CRLF and a lone CR each end one line. */
export function countLineBreaks(text: string): number {
  let count = 0;
  for (let i = 0; i < text.length; i++) {
    if (text[i] === "\n" || (text[i] === "\r" && text[i + 1] !== "\n")) count++;
  }
  return count;
}
