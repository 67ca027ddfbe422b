/* global app, Assets, Sprite, layout */
import { AnimatedSprite, NineSliceSprite } from 'pixi.js';

const { frames, durations } = Assets.get('texfit-animations').animations[layout.animation.name];
const animated = new AnimatedSprite(frames.map((key, index) => ({ texture: Assets.get(key), time: durations[index] })));
animated.gotoAndStop(layout.animation.frame);
const { key, width, height } = layout.panel;
const panel = new NineSliceSprite({ texture: Assets.get(key), width, height });

const pictures = layout.pictures.map((picture) => [Sprite.from(picture.key), picture]);
for (const [object, { x, y }] of [...pictures, [animated, layout.animation], [panel, layout.panel]]) {
  app.stage.addChild(object).position.set(x, y);
}
app.render();
