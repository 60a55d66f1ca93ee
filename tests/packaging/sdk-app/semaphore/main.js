import * as sdk from "@semaphore-protocol/core";
import { signal } from "./signal.js";

globalThis.run = () => signal(sdk, "/keys");
