// The floor, pits and walls of a map, and the shadows that the walls throw.

import { COLOURS, fill, tint, TURN } from "shapes";

const TILE = 200;
const SHADOW = "#141f3d";
const BEYOND = 1e6;

function outline(rings) {
  const path = new Path2D();
  for (const ring of rings) {
    path.moveTo(...ring[0]);
    for (const point of ring) path.lineTo(...point);
    path.closePath();
  }
  return path;
}

export class Terrain {
  constructor(map) {
    this.walls = map.open.flatMap((ring) => ring.map((point, place) => [...ring.at(place - 1), ...point]));
    const extreme = (pick, axis) => this.walls.reduce((best, wall) => pick(best, wall[axis]), this.walls[0][axis]);
    [this.left, this.top] = [extreme(Math.min, 0), extreme(Math.min, 1)];
    [this.right, this.bottom] = [extreme(Math.max, 0), extreme(Math.max, 1)];
    this.edges = outline(map.open);
    this.pits = outline(map.pits);
    this.solid = new Path2D(this.edges);
    this.solid.rect(-BEYOND, -BEYOND, 2 * BEYOND, 2 * BEYOND);
  }

  // `view` is the part of the map that is on the screen, and `pixel` the size of a pixel in it.
  drawGround(pen, { left, top, right, bottom }, pixel) {
    pen.fillStyle = COLOURS.floor;
    pen.fillRect(left, top, right - left, bottom - top);
    if (TILE > 12 * pixel) {
      pen.fillStyle = tint(COLOURS.wall, 0.08);
      for (let x = Math.ceil(left / TILE) * TILE; x < right; x += TILE) pen.fillRect(x, top, pixel, bottom - top);
      for (let y = Math.ceil(top / TILE) * TILE; y < bottom; y += TILE) pen.fillRect(left, y, right - left, pixel);
    }
    fill(pen, COLOURS.pit, this.pits, "evenodd");
    Object.assign(pen, { strokeStyle: COLOURS.orange, lineWidth: 2 * pixel });
    pen.setLineDash([5 * pixel, 4 * pixel]);
    pen.stroke(this.pits);
    pen.setLineDash([]);
  }

  drawWalls(pen, pixel) {
    fill(pen, COLOURS.wall, this.solid, "evenodd");
    Object.assign(pen, { strokeStyle: COLOURS.ink, lineWidth: 1.2 * pixel }).stroke(this.edges);
  }

  // Darken all that an eye cannot see. The parts all wind one way, so that overlaps are filled once.
  drawShadows(pen, { x, y, facing, fieldOfView }, view, darkness) {
    const reach = 2 * (Math.hypot(view.right - view.left, view.bottom - view.top) + Math.hypot(x - view.left, y - view.top));
    const far = (angle) => [x + reach * Math.cos(angle), y + reach * Math.sin(angle)];
    const [left, top] = [Math.min(x, view.left), Math.min(y, view.top)];
    const [right, bottom] = [Math.max(x, view.right), Math.max(y, view.bottom)];
    pen.beginPath();
    pen.moveTo(x, y);
    pen.arc(x, y, reach, facing + fieldOfView / 2, facing + TURN - fieldOfView / 2);
    for (const [x1, y1, x2, y2] of this.walls) {
      const aside = Math.max(x1, x2) < left || Math.min(x1, x2) > right || Math.max(y1, y2) < top || Math.min(y1, y2) > bottom;
      if (aside || (x1 - x) * (y2 - y) - (y1 - y) * (x2 - x) <= 0) continue;
      const from = Math.atan2(y1 - y, x1 - x);
      const sweep = (Math.atan2(y2 - y, x2 - x) - from + TURN) % TURN;
      pen.moveTo(x1, y1);
      for (const share of [0, 0.5, 1]) pen.lineTo(...far(from + share * sweep));
      pen.lineTo(x2, y2);
    }
    fill(pen, tint(SHADOW, darkness));
  }
}
