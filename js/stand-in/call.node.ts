import { type Calls, standIn } from "./prover.ts";

export function call(name: keyof Calls, args: unknown[]): Promise<unknown> {
  return Reflect.apply(standIn[name], undefined, args);
}
