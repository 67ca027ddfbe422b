// Follows an engine's page of docs in Chromium, adds a scene to what it draws, and saves screenshots.
//
// node draw.js ENGINE FOLDER takes the build in FOLDER/public and the scene in FOLDER/scene.json. The scene's `runs` each
// list the WebGL extensions to hide. Run N is saved as FOLDER/N.png, and the files that it fetched as FOLDER/N.json.
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { chromium } from 'playwright-core';

const [engine, folder] = process.argv.slice(2);
const here = import.meta.dirname;
const ORIGIN = 'https://texfit.test';
const imports = {
  'pixi.js': '/node_modules/pixi.js/dist/pixi.mjs',
  phaser: '/node_modules/phaser/dist/phaser.esm.js',
  three: '/node_modules/three/build/three.module.js',
  'three/addons/': '/node_modules/three/examples/jsm/',
};

const docs = await readFile(join(here, `../../docs/engines/${engine}.md`), 'utf8');
const scene = await readFile(join(folder, 'scene.json'), 'utf8');
const firstExample = docs.split('```js\n')[1].split('```')[0];
const script = [firstExample, `const layout = ${scene};`, await readFile(join(here, `scenes/${engine}.js`), 'utf8')];
const html = `<body style="margin: 0"><script type="importmap">${JSON.stringify({ imports })}</script>
  <script type="module">${script.join('\n')}
  requestAnimationFrame(() => requestAnimationFrame(() => console.info('drawn')));</script>`;

function hideExtensions(names) {
  for (const { prototype } of [WebGLRenderingContext, WebGL2RenderingContext]) {
    const { getExtension } = prototype;
    prototype.getExtension = function (name) {
      return names.some((hidden) => name.endsWith(hidden)) ? null : getExtension.call(this, name);
    };
  }
}

const args = ['--use-angle=swiftshader', '--enable-unsafe-swiftshader'];
const browser = await chromium.launch({ executablePath: '/usr/bin/chromium', args });
try {
  for (const [number, hidden] of JSON.parse(scene).runs.entries()) {
    const page = await browser.newPage({ viewport: { width: 640, height: 480 } });
    const fetched = [];
    await page.addInitScript(hideExtensions, hidden);
    // Every request is answered from the disk.
    await page.route('**/*', (route) => {
      const path = decodeURIComponent(new URL(route.request().url()).pathname);
      fetched.push(path);
      if (path === '/') return route.fulfill({ contentType: 'text/html', body: html });
      return route.fulfill({ path: join(path.startsWith('/node_modules') ? here : folder, path) });
    });
    const drawn = new Promise((resolve, reject) => {
      setTimeout(() => reject(new Error('nothing was drawn')), 60_000).unref();
      page.on('pageerror', reject);
      page.on('console', (message) => {
        if (message.text() === 'drawn') resolve();
        else if (/INVALID_|Invalid|not found/.test(message.text())) reject(new Error(message.text()));
      });
    });
    await Promise.all([drawn, page.goto(ORIGIN)]);
    await page.screenshot({ path: join(folder, `${number}.png`) });
    await writeFile(join(folder, `${number}.json`), JSON.stringify(fetched));
    await page.close();
  }
} finally {
  await browser.close();
}
