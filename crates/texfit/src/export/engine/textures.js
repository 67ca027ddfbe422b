// Written by texfit. Loads the variant of this build that the GPU supports.
import { LinearFilter, LinearMipmapLinearFilter, NoColorSpace, SRGBColorSpace, TextureLoader } from 'three';
import { KTX2Loader } from 'three/addons/loaders/KTX2Loader.js';

/**
 * @param {import('three').WebGLRenderer} renderer
 * @param {string | URL} [folder] The build's folder, if a bundler has moved this file.
 * @returns The manifest's assets, each with a `map` that shows its trimmed part, and its animations.
 */
export async function loadTextures(renderer, folder = new URL('.', import.meta.url)) {
  /** @param {URL} url @returns {Promise<any>} */
  const read = async (url) => (await fetch(url)).json();
  let url = new URL('manifest.json', new URL(folder, location.href));
  let manifest = await read(url);
  /** @param {{ extensions: string[] }} variant */
  const isSupported = ({ extensions }) => extensions.every((name) => renderer.extensions.has(name));
  if (manifest.variants) {
    url = new URL(manifest.variants.find(isSupported).manifest, url);
    manifest = await read(url);
  }

  const ktx2 = new KTX2Loader().detectSupport(renderer);
  /** @param {{ file: string, srgb: boolean, levels: number }} entry */
  const load = async ({ file, srgb, levels }) => {
    const texture = await (file.endsWith('.png') ? new TextureLoader() : ktx2).loadAsync(new URL(file, url).href);
    texture.colorSpace = srgb ? SRGBColorSpace : NoColorSpace;
    texture.magFilter = LinearFilter;
    texture.minFilter = levels > 1 || texture.generateMipmaps ? LinearMipmapLinearFilter : LinearFilter;
    return texture;
  };
  const textures = await Promise.all(manifest.textures.map(load));
  ktx2.dispose();

  for (const asset of Object.values(manifest.assets)) {
    const [x, y, across, down] = asset.rect;
    const { width, height, sheet } = manifest.textures[asset.texture];
    // Clones share one upload. A PNG page's own mips would mix its sprites.
    asset.map = textures[asset.texture].clone();
    if (sheet && asset.map.generateMipmaps) Object.assign(asset.map, { generateMipmaps: false, minFilter: LinearFilter });
    asset.map.offset.set(x / width, 1 - (y + down) / height);
    asset.map.repeat.set(across / width, down / height);
  }
  return { assets: manifest.assets, animations: manifest.animations ?? {}, textures };
}
