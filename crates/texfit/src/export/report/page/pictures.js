// Loads pictures. Each is a script, since a page on file:// may not read an image file's pixels.

import { contextOf, html } from './dom.js';
import { readRgbaPng } from './png.js';
import { eachRow } from './slices.js';

/** @import { PictureFile } from './types.js' */

/** Room for a source and its texture at 4096 by 4096, and for what was seen before them. */
const MOST_PICTURE_BYTES = 192 * 1024 * 1024;
/** Letters that are decoded at a time: a multiple of four. */
const BASE64_RUN = 1 << 16;

/** @type {Map<string, { pixels: Promise<ImageData>, bytes: number }>} The least recently used comes first. */
const keptPictures = new Map();

/** @type {Map<string, PictureFile>} What scripts have handed over, until their `load` events. */
const arrivedFiles = new Map();

Object.assign(globalThis, {
  texfitPicture: (/** @type {string} */ id, /** @type {PictureFile} */ file) => void arrivedFiles.set(id, file),
});

/** @type {string | undefined} The directory that the last picture was found in. */
let lastPictureDirectory;

/** A report to share names its pictures' directory. Any other has them in a store above the output directory. */
function listPictureDirectories() {
  const { pictureDirectory } = document.body.dataset;
  if (pictureDirectory) return [pictureDirectory];
  // The page is at OUT/<target>/report.html, so the parent of OUT is two levels up.
  const ancestorCount = Math.max(location.pathname.split('/').length - 3, 1);
  const stores = Array.from({ length: ancestorCount }, (_, index) => `${'../'.repeat(index + 2)}.texfit-report`);
  return [...new Set([lastPictureDirectory ?? stores[0], ...stores])];
}

/** @param {string} url */
async function runScript(url) {
  const script = html('script', { src: url });
  await new Promise((resolve) => {
    script.onload = script.onerror = resolve;
    document.head.append(script);
  });
  script.remove();
}

/** @param {string} id */
async function pictureFile(id) {
  for (const directory of listPictureDirectories()) {
    await runScript(`${directory}/${encodeURIComponent(id)}.js`);
    const file = arrivedFiles.get(id);
    if (!file) continue;
    arrivedFiles.delete(id);
    lastPictureDirectory = directory;
    return file;
  }
  const remedy = document.body.dataset.pictureDirectory
    ? 'Keep the report directory beside this page.'
    : 'Open the report where it was built, or build with --report-dir for a copy that can be moved.';
  throw new Error(`The picture ${id}.js is missing. ${remedy}`);
}

/** @param {string} base64 */
async function bytesOfBase64(base64) {
  const padding = base64.slice(-2).split('=').length - 1;
  const bytes = new Uint8Array((base64.length / 4) * 3 - padding);
  await eachRow(Math.ceil(base64.length / BASE64_RUN), (run) => {
    const text = atob(base64.slice(run * BASE64_RUN, (run + 1) * BASE64_RUN));
    const start = (run * BASE64_RUN * 3) / 4;
    for (let at = 0; at < text.length; at++) bytes[start + at] = text.charCodeAt(at);
  });
  return bytes;
}

/** @param {Blob} file */
async function readInBrowser(file) {
  const bitmap = await createImageBitmap(file, { colorSpaceConversion: 'none' });
  const { width, height } = bitmap;
  const context = contextOf(html('canvas', { width, height }), true);
  context.drawImage(bitmap, 0, 0);
  bitmap.close();
  return context.getImageData(0, 0, width, height);
}

/**
 * Makes the grey of the bottom half the fourth channel of the top half.
 * @param {ImageData} split
 */
function joinHalves({ data, width }) {
  const joined = data.slice(0, data.length / 2);
  for (let at = 0; at < joined.length; at += 4) joined[at + 3] = data[joined.length + at];
  return new ImageData(joined, width);
}

/** @param {string} id */
async function readPicture(id) {
  const { type, split, data } = await pictureFile(id);
  try {
    const bytes = await bytesOfBase64(data);
    const exact = type === 'image/png' ? await readRgbaPng(bytes) : null;
    const pixels = exact ?? (await readInBrowser(new Blob([bytes], { type })));
    return split ? joinHalves(pixels) : pixels;
  } catch (cause) {
    throw new Error(`This browser cannot read the picture ${id}.js.`, { cause });
  }
}

function dropOldPictures() {
  let bytes = [...keptPictures.values()].reduce((sum, picture) => sum + picture.bytes, 0);
  for (const [id, picture] of keptPictures) {
    if (bytes <= MOST_PICTURE_BYTES) return;
    // One that is still loading has no bytes to give back.
    if (picture.bytes > 0) keptPictures.delete(id);
    bytes -= picture.bytes;
  }
}

/**
 * A picture's pixels, with straight alpha. They are shared, and must not be changed.
 * @param {string} id
 */
export async function loadPicture(id) {
  const picture = keptPictures.get(id) ?? { pixels: readPicture(id), bytes: 0 };
  keptPictures.delete(id);
  keptPictures.set(id, picture);
  const pixels = await picture.pixels;
  picture.bytes = pixels.data.length;
  dropOldPictures();
  return pixels;
}
