/* global game, layout */
await new Promise((resolve) => game.events.on('poststep', () => game.scene.scenes[0]?.children.length && resolve()));
const [level] = game.scene.scenes;
const { pictures, animation, panel } = layout;

for (const { key, x, y } of pictures) {
  const texture = [key, 'sheet', 'sheet-exact'].find((name) => level.textures.exists(name) && level.textures.get(name).has(key));
  level.add.image(x, y, texture, key).setOrigin(0);
}
level.add.sprite(animation.x, animation.y).play({ key: animation.name, startFrame: animation.frame }).setOrigin(0).anims.pause();
level.add.nineslice(panel.x, panel.y, 'sheet', panel.key, panel.width, panel.height).setOrigin(0);
