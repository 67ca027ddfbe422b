/* global assets, animations, show, layout */
const { pictures, animation, panel } = layout;
pictures.forEach(({ key, x, y }) => show(key, x, y));
show(animations[animation.name].frames[animation.frame], animation.x, animation.y);

// three.js has no nine-slice, so each of the nine parts is a plane that shows its share of the map.
const { borders: [left, top, right, bottom], size: [width, height] } = assets[panel.key];
const cuts = (start, end, length) => [0, start, length - end, length];
const [sourceX, sourceY] = [cuts(left, right, width), cuts(top, bottom, height)];
const [shownX, shownY] = [cuts(left, right, panel.width), cuts(top, bottom, panel.height)];
for (let part = 0; part < 9; part++) {
  const { position, uv } = show(panel.key, panel.x - width / 2, panel.y - height / 2).geometry.attributes;
  for (let corner = 0; corner < 4; corner++) {
    const [column, row] = [(part % 3) + (corner % 2), Math.floor(part / 3) + Math.floor(corner / 2)];
    position.setXY(corner, shownX[column], -shownY[row]);
    uv.setXY(corner, sourceX[column] / width, 1 - sourceY[row] / height);
  }
}
