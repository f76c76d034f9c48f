// Opens a page from disk in Chromium with no network, uses it, and prints what it saw as JSON.
//
//     node browse.mjs CHROMIUM PAGE WIDTH HEIGHT
/* global document, requestAnimationFrame */
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const [executablePath, path, width, height] = process.argv.slice(2);
const browser = await chromium.launch({
  executablePath,
  args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"],
});
const isPhone = Number(width) < 600;
const page = await browser.newPage({
  viewport: { width: Number(width), height: Number(height) },
  offline: true,
  hasTouch: isPhone,
});
page.setDefaultTimeout(120_000);
const seen = { errors: [], requests: [], markers: [], readings: [] };
page.on("pageerror", (error) => seen.errors.push(error.message));
page.on("console", (line) => line.type() === "error" && seen.errors.push(line.text()));
page.on("request", (request) => seen.requests.push(request.url().slice(0, 200)));

async function picture(name) {
  await page.evaluate(
    () => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))),
  );
  await page.waitForSelector("body[aria-busy=false]");
  await page.screenshot({ path: `${name}.png` });
}

const pins = () =>
  page.$$eval(".pin:not([hidden])", (all) =>
    Object.fromEntries(
      all.map((pin) => [
        pin.id || pin.textContent,
        [pin.getBoundingClientRect().x, pin.getBoundingClientRect().y],
      ]),
    ),
  );

async function point(x, y) {
  await (isPhone ? page.touchscreen.tap(x, y) : page.mouse.move(x, y));
  seen.markers.push((await pins()).marker);
  seen.readings.push(await page.textContent("#reading"));
}

async function use() {
  await page.goto(pathToFileURL(path).href);
  await page.waitForSelector("#status", { state: "hidden" });
  await picture("first");
  seen.pins = await pins();
  seen.text = await page.innerText("aside");
  seen.view = await page.locator("#view").boundingBox();
  seen.isTooWide = await page.evaluate(
    () => document.documentElement.scrollWidth > document.documentElement.clientWidth,
  );
  const chart = await page.locator("#chart").boundingBox();
  if (chart) {
    for (const x of [1, chart.width / 2, chart.width - 1]) await point(chart.x + x, chart.y + 30);
    await point(...seen.markers[1]);
  }
  for (const button of await page.locator("#saving button:visible:enabled").all()) {
    const [download] = await Promise.all([page.waitForEvent("download"), button.click()]);
    await download.saveAs(`saved/${download.suggestedFilename()}`);
  }
  if ((await page.locator("#choices input").count()) < 2) return;
  await page.locator("#choices input").nth(1).check();
  seen.secondText = await page.innerText("#figures");
  await page.locator("#exaggeration").press("End");
  await picture("second");
  await page.click("#fly");
  await page.waitForFunction(() =>
    /^[\d.]+ km/.test(document.getElementById("reading").textContent),
  );
  await page.click("#fly");
  await picture("flying");
  seen.flying = await pins();
}

try {
  await use();
} catch (error) {
  seen.errors.push(error.message);
}
await browser.close();
console.log(JSON.stringify(seen));
