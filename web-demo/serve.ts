import basicSsl from "@vitejs/plugin-basic-ssl";
import { Command, InvalidArgumentError } from "commander";
import qrcode from "qrcode-terminal";
import { preview } from "vite";
import { ISOLATION_HEADERS } from "../tooling/server.ts";
import { buildSite, SITE } from "./build.ts";

function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) < 2 ** 16) return Number(text);
  throw new InvalidArgumentError("A port is a number from 0 to 65535.");
}

const command = new Command("npm run demo --")
  .description("Builds the benchmark page and serves it with the isolation headers.")
  .option("--lan [address]", "serve HTTPS to the local network, or on this one address, and print a QR code")
  .option("--port <number>", "the first port to try", parsePort, 4173)
  .parse();
const { lan, port } = command.opts<{ lan?: true | string; port: number }>();

// The built site is served, not a development server, so that a phone times what would be published.
await buildSite();
const server = await preview({
  ...SITE,
  // Away from localhost, browsers give shared memory only to HTTPS pages.
  plugins: lan ? [basicSsl()] : [],
  preview: { host: lan ?? "localhost", port, headers: ISOLATION_HEADERS },
}).catch((error: Error) => command.error(`Cannot serve the page: ${error.message}`));

const { local = [], network = [] } = server.resolvedUrls ?? {};
for (const url of [...local, ...network]) console.log(`The benchmark page is at ${url}`);
if (!lan) console.log("To open it on a phone: npm run demo -- --lan");
else if (lan === true && network.length === 0)
  console.log("This machine is on no network that a phone could join.");
else {
  const url = network[0] ?? local[0];
  console.log(`\nOn a phone on the same network, scan this for ${url}`);
  qrcode.generate(url, { small: true });
  console.log("The certificate is self-signed, so the phone will warn once. Choose to continue.");
}
