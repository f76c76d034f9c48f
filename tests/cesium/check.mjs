// Serves this folder on loopback, and checks that Cesium draws the route on the ground.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import express from "express";
import { chromium } from "playwright-core";

const server = express()
  .use(
    [import.meta.dirname, "node_modules/cesium/Build", "build"].map((folder) =>
      express.static(folder),
    ),
  )
  .listen(0, "127.0.0.1");
await once(server, "listening");
const browser = await chromium.launch({
  executablePath: execFileSync("which", ["chromium"], { encoding: "utf8" }).trim(),
  args: ["--enable-unsafe-swiftshader", "--disable-quic", "--disable-background-networking"],
});
try {
  const page = await browser.newPage({ viewport: { width: 1000, height: 700 } });
  const errors = [];
  page.on("pageerror", (error) => errors.push(error.message));
  await page.goto(`http://127.0.0.1:${server.address().port}/`);
  const drawn = await page.evaluate("inspect()");
  await page.screenshot({ path: process.argv[2] });
  assert.deepEqual(errors, []);
  assert.deepEqual(drawn, {
    traveller: "route-1-traveller",
    line: ["route-1", "route-1", "route-1"],
  });
  console.log("Cesium draws the line and the traveller on the ground.");
} finally {
  await browser.close();
  server.close();
}
