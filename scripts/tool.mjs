// Usage: npm run tool -- COMMAND [arguments]. Runs a command in the environment that `npm test` uses.
import { handOver, main, ScriptError } from "./lib/process.mjs";
import { testEnvironment } from "./toolchain.mjs";

await main(async () => {
  const command = process.argv.slice(2);
  if (command.length === 0) throw new ScriptError("Name a command, as in: npm run tool -- cargo test", 2);
  await handOver(command, { env: await testEnvironment() });
});
