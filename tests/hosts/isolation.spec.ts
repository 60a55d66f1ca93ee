import { expect } from "@playwright/test";
import { test } from "../browser/engine-page.ts";

for (const policy of ["isolate-and-require-corp", "isolate-and-credentialless"]) {
  test(`Document-Isolation-Policy: ${policy} alone gives shared memory`, async ({ visit, page }) => {
    await visit({ headers: { "Document-Isolation-Policy": policy } });
    expect(await page.evaluate(() => checkSum())).toMatchObject({ mode: "shared", isRight: true, notes: [] });
  });
}
