// A native peer is a process that lives while its bases or its key are needed. It reads frames: a little-endian u32
// length, then that many bytes. The first holds the points or the key, and is answered by the line "ready". Each
// later one holds scalars or a witness, and is answered by the line "<milliseconds> <sum or proof in hex>".
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

export interface NativePeer {
  ask(frame: Uint8Array): Promise<string>;
  stop(): void;
}

export function startNativePeer(program: string, args: string[]): NativePeer {
  const child = spawn(program, args, { stdio: ["pipe", "pipe", "inherit"] });
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  // A process that failed to start, or has died, shows as the end of its output.
  for (const emitter of [child, child.stdin]) emitter.on("error", () => {});

  return {
    async ask(frame) {
      const length = Buffer.alloc(4);
      length.writeUInt32LE(frame.length);
      child.stdin.write(length);
      child.stdin.write(frame);
      const line = await lines.next();
      if (line.done) throw new Error(`${program} ended without an answer`);
      return line.value;
    },
    stop: () => void child.kill(),
  };
}
