// Works through a build's report in Chromium by keyboard alone, and checks what it shows against the data in it.
//
// node report.js REPORT_HTML SCREENSHOT_PNG saves the first screen, and prints what it checked and how long some of it
// took, as JSON. Any console error, page error, dialog, or request that leaves the disk is a failure.
import assert from 'node:assert/strict';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';

const MOST_ASSETS = 40;
/** Decibels. The page filters as the build does, and differs only in rounding. */
const TOLERANCE = 0.1;
/** The browser's JPEG and WebP decoders are not the build's, and differ by a level here and there. */
const LOSSY_SOURCE_TOLERANCE = 1;
/** Above this, the rounding of a few pixels moves the figure by more than any tolerance. */
const HIGHEST_PSNR = 60;
/** The report's pictures are no larger, so the page cannot measure a larger asset. */
const LONGEST_SIDE = 4096;

const [reportFile, screenshotFile] = process.argv.slice(2);
const checked = { variants: 0, names: 0, psnrs: 0, schemes: 0, rules: 0, sorts: 0, filters: 0, folders: 0, pages: 0 };
const milliseconds = { open: 0, search: 0, sort: 0 };
let [largestPsnrDifference, mostSchemeLooks] = [0, 0];

const browser = await chromium.launch({ executablePath: '/usr/bin/chromium' });
const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
const problems = [];
page.on('console', (message) => {
  // The page looks for its pictures in each ancestor directory. A picture that is in none fails the comparison.
  const isPictureLookup = message.location().url.includes('/.texfit-report/');
  if (message.type() === 'error' && !isPictureLookup) problems.push(`console: ${message.text()}`);
});
page.on('pageerror', (error) => problems.push(`page: ${error.stack}`));
page.on('dialog', (dialog) => problems.push(`dialog: ${dialog.message()}`) && dialog.dismiss());
page.on('request', (request) => /^(file|data|blob):/.test(request.url()) || problems.push(`request: ${request.url()}`));

const press = (key) => page.keyboard.press(key);
const textOf = (selector) => page.$eval(selector, (element) => element.textContent);
const textsOf = (selector) => page.$$eval(selector, (elements) => elements.map((element) => element.textContent));
const nextFrame = () => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
const listedCount = async () => Number(await page.getAttribute('#table', 'aria-rowcount')) - 1;
const listedKeys = () => textsOf('#rows .name');
const psnrText = (psnr) => (psnr === null ? 'exact' : `${psnr.toFixed(1)} dB`);

/** Keeps the longest time that `action` and the frame after it have taken. */
async function timed(name, action) {
  const start = performance.now();
  await action();
  await nextFrame();
  milliseconds[name] = Math.max(milliseconds[name], Math.round(performance.now() - start));
}

async function tabTo(selector) {
  for (let presses = 0; presses < 60; presses++) {
    const key = await page.$eval(selector, (target) => {
      if (target.contains(document.activeElement)) return null;
      const isEarlier = document.activeElement.compareDocumentPosition(target) & Node.DOCUMENT_POSITION_PRECEDING;
      return isEarlier ? 'Shift+Tab' : 'Tab';
    });
    if (!key) return;
    await press(key);
  }
  assert.fail(`Tab does not reach ${selector}`);
}

async function openTab(selector) {
  await tabTo('#tabs');
  for (let presses = 0; presses < 3 && !(await page.$(`${selector}:focus`)); presses++) await press('ArrowRight');
  assert.equal(await page.getAttribute(selector, 'aria-selected'), 'true');
}

async function drawn(stage) {
  await page.waitForSelector(`${stage}:not([data-state="loading"])`);
  assert.equal(await page.getAttribute(stage, 'data-state'), 'ready', await textOf(`${stage} .message`));
}

/** A hash of what a canvas shows. */
async function lookOf(selector) {
  await nextFrame();
  return page.$eval(selector, (canvas) => {
    const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
    return data.reduce((hash, value) => (Math.imul(hash, 31) + value) | 0, 0);
  });
}

async function search(text) {
  await press((await page.$('#search:focus')) ? 'Control+a' : '/');
  await timed('search', () => (text ? page.keyboard.insertText(text.replace(/\s/g, ' ')) : press('Backspace')));
}

async function select(key) {
  await search(key);
  await press('Enter');
  let rowsBelow = (await listedCount()) - 1;
  while (rowsBelow-- > 0 && (await textOf('#asset-name')) !== key) await press('ArrowDown');
  assert.equal(await textOf('#asset-name'), key);
  assert.equal(await textOf('#rows [aria-selected="true"] .name'), key);
  await drawn('#stage');
}

/** First the names that could be taken for markup, then one asset of each kind, and then an even spread. */
function sampleOf(assets) {
  const kindOf = ({ entry, role, format }) => [role, entry.rotated, entry.rect[2] === entry.trim[2], format].join();
  const awkward = assets.filter(({ key }) => /[<>"'&]/.test(key)).slice(0, MOST_ASSETS / 2);
  const kinds = new Map(assets.map((asset) => [kindOf(asset), asset])).values();
  const spread = assets.filter((_, index) => index % Math.ceil(assets.length / MOST_ASSETS) === 0);
  return [...new Set([...awkward, ...kinds, ...spread])].slice(0, MOST_ASSETS);
}

/** Compares the error of the page's own drawing with the manifest's, which is the mean over `schemes`. */
function checkPsnr({ key, entry }, psnrs, schemes) {
  if (Math.max(...entry.size) > LONGEST_SIDE) return;
  const tolerance = /\.(jpe?g|webp)(#|$)/i.test(key) ? LOSSY_SOURCE_TOLERANCE : TOLERANCE;
  const error = psnrs.reduce((sum, psnr) => sum + 10 ** (-psnr / 10), 0) / schemes;
  const [shown, wanted] = [-10 * Math.log10(error), entry.psnr ?? Infinity];
  const difference = Math.min(shown, HIGHEST_PSNR) - Math.min(wanted, HIGHEST_PSNR);
  const message = `${key} is drawn at ${shown} dB, and the manifest has ${wanted}`;
  // Only the first team has a source. Its error alone is at most that of all teams together.
  if (psnrs.length < schemes) return assert.ok(difference >= -tolerance, message);
  assert.ok(Math.abs(difference) <= tolerance, message);
  largestPsnrDifference = Math.max(largestPsnrDifference, Math.abs(difference));
  checked.psnrs++;
}

/** Shows each colour scheme, and returns the PSNR of those that have a source. */
async function walkSchemes({ entry: { role }, notes }) {
  const names = role.teams ?? (role.variants ? ['As drawn', ...role.variants] : []);
  assert.deepEqual(await textsOf('#schemes label'), names);
  const [psnrs, looks] = [[], new Set()];
  if (names.length > 0) await tabTo('#schemes');
  for (let scheme = 0; scheme < Math.max(1, names.length); scheme++) {
    const measured = await page.getAttribute('#measured', 'value');
    assert.equal(measured !== '', scheme < notes.sources.length);
    if (measured !== '') psnrs.push(Number(measured));
    if (names.length === 0) break;
    assert.equal(await textOf('#schemes label:has(:checked)'), names[scheme]);
    looks.add(await lookOf('#stage canvas'));
    // After the last, this comes round to the first.
    await press('ArrowRight');
    await drawn('#stage');
    checked.schemes++;
  }
  // Some art looks the same for every team, so only the caller knows how many to expect.
  mostSchemeLooks = Math.max(mostSchemeLooks, looks.size);
  return { psnrs, schemes: Math.max(1, names.length) };
}

async function checkAssets(assets, target) {
  for (const asset of sampleOf(assets)) {
    const { key, entry, notes } = asset;
    await select(key);
    checked.names++;
    assert.equal(await textOf('#asset-psnr'), psnrText(entry.psnr));
    assert.equal(await textOf('#why'), notes.why);
    const neighbours = [notes.smaller, notes.larger].filter(Boolean).map((choice) => choice.format);
    assert.deepEqual(await textsOf('#choices .estimate td:nth-child(2)'), neighbours);
    const heading = `[[rule]]\nfiles = ${notes.files}\ntargets = [${JSON.stringify(target)}]\n`;
    assert.deepEqual(await textsOf('#rules pre'), notes.advice.map(({ settings }) => `${heading}${settings}\n`));
    checked.rules += notes.advice.length;
    const { psnrs, schemes } = await walkSchemes(asset);
    checkPsnr(asset, psnrs, schemes);
  }
  assert.equal(await page.locator('body script').count(), 2, 'a name became a script');
}

async function checkComparison(assets) {
  const worst = assets.reduce((first, second) => (second.quality < first.quality ? second : first));
  await select(worst.key);
  const isNamed = (key) => new URLSearchParams(location.hash.slice(1)).get('asset') === key;
  await page.waitForFunction(isNamed, worst.key);
  const lookAfter = (key) => press(key).then(() => lookOf('#stage canvas'));
  await tabTo('#slider');
  const [result, source] = [await lookAfter('Home'), await lookAfter('End')];
  if (worst.entry.psnr === null) assert.equal(result, source, 'an exact result differs from its source');
  else assert.notEqual(result, source, 'the slider changes nothing');
  assert.notEqual(await lookAfter('e'), source, 'the error map changes nothing');
  assert.ok(await page.isVisible('#heat-ramp'));
  assert.equal(await lookAfter('e'), source);
  await tabTo('#stage');
  assert.notEqual(await lookAfter('ArrowRight'), source, 'an arrow does not pan');
  for (const key of ['1', '+', '+', '-']) await lookAfter(key);
  assert.equal(await textOf('#zoom output'), '200%');
  assert.equal(await lookAfter('0'), source);
  if (worst.notes.advice.length > 0) {
    await tabTo('#rules button');
    await press('Enter');
    await page.waitForSelector('#rules button:text-is("Copied")');
    await search('');
    await press('Control+v');
    assert.ok((await page.inputValue('#search')).includes(worst.notes.files), 'the rule is not on the clipboard');
  }
  await search('');
}

async function checkSorting(assets) {
  const byKey = new Map(assets.map((asset) => [asset.key, asset]));
  const numeric = (first, second) => first - second;
  const alphabetic = new Intl.Collator('en-GB', { numeric: true }).compare;
  const area = (rect) => rect[2] * rect[3];
  const columns = {
    name: [({ key }) => key, alphabetic],
    role: [({ role }) => role, alphabetic],
    format: [({ format }) => format, alphabetic],
    size: [({ entry }) => area(entry.rect), numeric],
    scale: [({ entry }) => (area(entry.rect) / area(entry.trim)).toFixed(9), numeric],
    bytes: [({ notes }) => notes.bytes, numeric],
    psnr: [({ quality }) => quality, numeric],
    error: [({ notes }) => notes.error, numeric],
  };
  for (const [name, [valueOf, compare]] of Object.entries(columns)) {
    await tabTo(`#headings .${name} button`);
    const [ascending, directions] = [assets.map(valueOf).sort(compare), []];
    while (directions.length < 2) {
      await timed('sort', () => press('Enter'));
      directions.push(await page.getAttribute(`#headings .${name}`, 'aria-sort'));
      const wanted = directions.at(-1) === 'ascending' ? ascending : ascending.toReversed();
      const shown = (await listedKeys()).map((key) => valueOf(byKey.get(key)));
      assert.ok(shown.length > 0 && shown.every((value, row) => compare(value, wanted[row]) === 0), `order by ${name}`);
      checked.sorts++;
    }
    assert.deepEqual(directions.sort(), ['ascending', 'descending']);
  }
  await tabTo('#table');
  await press('End');
  assert.equal(await page.getAttribute('#rows [aria-selected="true"]', 'aria-rowindex'), String(assets.length + 1));
  assert.ok((await listedKeys()).length < 60, 'rows that are out of view are in the document');
}

async function checkFilters(assets) {
  for (const field of ['role', 'format']) {
    await tabTo(`#${field}-filter`);
    for (let left = new Set(assets.map((asset) => asset[field])).size; left > 0; left--) {
      await press('ArrowDown');
      const value = await page.inputValue(`#${field}-filter`);
      assert.equal(await listedCount(), assets.filter((asset) => asset[field] === value).length);
      assert.deepEqual(new Set(await textsOf(`#rows .${field}`)), new Set([value]));
      checked.filters++;
    }
    await press('Home');
    assert.equal(await listedCount(), assets.length);
  }
}

/** Opens the largest cell at each depth until it is an asset, and comes back. */
async function checkTreemap(assets) {
  await tabTo('#treemap');
  let [path, depth] = ['', 0];
  for (; ; depth++) {
    if ((await page.locator('#treemap > .cell').count()) > 1) {
      for (const key of ['Home', 'ArrowRight', 'ArrowDown']) await press(key);
      assert.match(await page.getAttribute('#treemap', 'aria-activedescendant'), /^cell-[1-9]/, 'no arrow moves');
    }
    await press('Home');
    if (await page.$('#cell-0.overhead')) await press('End');
    const [kind, label] = await page.$eval('#treemap > .cursor', (cell) => [cell.classList[1], cell.ariaLabel]);
    const countBefore = await listedCount();
    await press('Enter');
    if (kind === 'asset') {
      assert.ok(label.startsWith(`${await textOf('#asset-name')}, `), `${label} is not chosen`);
      break;
    }
    const name = await textOf('#breadcrumb [aria-current]');
    if (kind === 'folder') path += `${name}/`;
    if (kind === 'folder') assert.equal(await listedCount(), assets.filter(({ key }) => key.startsWith(path)).length);
    else assert.ok((await listedCount()) < countBefore, `${label} does not open`);
    assert.equal(await page.locator('#treemap > .folder:only-child').count(), 0, `${label} holds one folder alone`);
    checked.folders++;
  }
  for (; depth > 0; depth--) await press('Backspace');
  assert.equal(await listedCount(), assets.length);
}

async function checkPages(assets, { textures }) {
  const sprites = assets.filter(({ key, entry }) => (textures[entry.texture].sheet ?? key) !== key);
  const pages = textures.filter((_, index) => sprites.some(({ entry }) => entry.texture === index));
  assert.equal(await page.isVisible('#pages-tab'), pages.length > 0);
  if (pages.length === 0) return;
  await openTab('#pages-tab');
  assert.deepEqual(await textsOf('#page-list strong'), pages.map(({ file }) => file));
  await tabTo('#page-list');
  for (let left = Math.min(pages.length, MOST_ASSETS); left > 0; left--) {
    await press('ArrowDown');
    await drawn('#page-stage');
    const file = await textOf('#page-list label:has(:checked) strong');
    await press('n');
    const chosen = await textOf('#asset-name');
    assert.equal(textures[sprites.find(({ key }) => key === chosen).entry.texture].file, file);
    checked.pages++;
  }
}

async function checkBudget({ manifest, psnr, curve, uniform }, assets) {
  assert.equal(await page.getAttribute('#used', 'title'), `${manifest.bytes.toLocaleString('en-GB')} bytes`);
  assert.equal(await textOf('#quality'), psnrText(psnr));
  assert.equal(await textOf('#asset-count'), assets.length.toLocaleString('en-GB'));
  await openTab('#fit-tab');
  await nextFrame();
  assert.equal(await page.$eval('#chart .estimate', (line) => line.points.length), curve.length);
  assert.equal(await page.locator('#chart .uniform').count(), uniform.length);
  assert.equal(await page.locator('#chart .budget-line').count(), manifest.budget === null ? 0 : 1);
  const formats = await textsOf('#by-format th');
  assert.ok(assets.every(({ format }) => formats.includes(format)));
  if (curve.length > 0) {
    await tabTo('#curve-reader');
    await press('End');
    assert.ok((await textOf('#curve-value')).endsWith(`${psnrText(curve.at(-1)[1])} (estimate)`));
  }
}

async function checkVariant(variant, target) {
  const { manifest } = variant;
  const assets = Object.entries(manifest.assets).map(([key, entry]) => {
    const [role, { format }] = [entry.role.kind, manifest.textures[entry.texture]];
    return { key, entry, notes: variant.assets[key], role, format, quality: entry.psnr ?? Number.MAX_VALUE };
  });
  await checkBudget(variant, assets);
  await checkPages(assets, manifest);
  await checkAssets(assets, target);
  await checkComparison(assets);
  await checkFilters(assets);
  await checkSorting(assets);
  await checkTreemap(assets);
  checked.variants++;
}

try {
  await timed('open', () => page.goto(pathToFileURL(reportFile).href).then(() => page.waitForSelector('#rows .name')));
  await drawn('#stage');
  await page.screenshot({ path: screenshotFile });
  const report = JSON.parse(await textOf('#data'));
  assert.equal(await textOf('#target'), report.target);
  for (const [index, variant] of report.variants.entries()) {
    if (index > 0) await tabTo('#variants').then(() => press('ArrowRight'));
    await checkVariant(variant, report.target);
  }
  await press('?');
  assert.ok(await page.isVisible('#keys'));
} finally {
  await browser.close();
  for (const problem of problems) console.error(problem);
}
assert.equal(problems.length, 0, 'the browser reported problems');
console.log(JSON.stringify({ ...checked, mostSchemeLooks, largestPsnrDifference, milliseconds }));
