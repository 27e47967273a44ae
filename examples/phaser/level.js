// A level of square tiles, made at random. Its cast and route are all that the bot asks of it.

export const TILE = 100;
const [COLUMNS, ROWS] = [30, 22];
const STEPS = [[1, 0], [-1, 0], [0, 1], [0, -1]];
const CLEARANCE = 28;

export class Level {
  #floods = new Map();

  constructor(luck) {
    this.walls = [[0, 0, COLUMNS, 1], [0, ROWS - 1, COLUMNS, 1], [0, 0, 1, ROWS], [COLUMNS - 1, 0, 1, ROWS]];
    // Each block has a cell of its own, and floor all round it.
    for (let x = 3; x < COLUMNS - 5; x += 6) for (let y = 3; y < ROWS - 5; y += 5) this.walls.push([x, y, luck.between(1, 4), luck.between(1, 3)]);
    this.floor = [];
    this.solid = Array.from({ length: COLUMNS * ROWS }, (_, cell) => {
      const [x, y] = [cell % COLUMNS, Math.floor(cell / COLUMNS)];
      const isWall = this.walls.some(([left, top, width, height]) => x >= left && x < left + width && y >= top && y < top + height);
      if (!isWall) this.floor.push(centreOf(cell));
      return isWall;
    });
  }

  // It steps from one edge of a tile to the next.
  cast(x, y, dx, dy, limit) {
    const toEdge = (at, way) => (way ? ((way > 0 ? Math.floor(at / TILE) + 1 : Math.floor(at / TILE)) * TILE - at) / way : Infinity);
    let reach = 0;
    while (reach < limit && this.solid[cellAt(x + dx * reach, y + dy * reach)] === false) {
      reach += Math.min(toEdge(x + dx * reach, dx), toEdge(y + dy * reach, dy)) + 0.01;
    }
    return Math.min(reach, limit);
  }

  isClear(from, to, margin = 0) {
    const distance = Math.hypot(to.x - from.x, to.y - from.y);
    const [dx, dy] = [(to.x - from.x) / distance, (to.y - from.y) / distance];
    return [margin, -margin].every((side) => !(this.cast(from.x - dy * side, from.y + dx * side, dx, dy, distance) < distance));
  }

  route(x, y, toX, toY) {
    const [from, to] = [{ x, y }, { x: toX, y: toY }];
    if (this.isClear(from, to, 20)) return { distance: Math.hypot(toX - x, toY - y), ...to };
    const steps = this.#flood(cellAt(toX, toY));
    let cell = cellAt(x, y);
    if (!steps.has(cell)) return null;
    const distance = steps.get(cell) * TILE;
    const onward = (at) => neighbours(at).find((next) => steps.get(next) < steps.get(at)) ?? at;
    cell = onward(cell);
    while (steps.get(cell) && this.isClear(from, centreOf(onward(cell)), CLEARANCE)) cell = onward(cell);
    return { distance, ...centreOf(cell) };
  }

  #flood(goal) {
    if (!this.#floods.has(goal)) {
      const steps = new Map(this.solid[goal] === false ? [[goal, 0]] : []);
      for (const [cell, count] of steps) for (const next of neighbours(cell)) if (!this.solid[next] && !steps.has(next)) steps.set(next, count + 1);
      this.#floods.set(goal, steps);
    }
    return this.#floods.get(goal);
  }
}

const cellAt = (x, y) => Math.floor(y / TILE) * COLUMNS + Math.floor(x / TILE);
const centreOf = (cell) => ({ x: ((cell % COLUMNS) + 0.5) * TILE, y: (Math.floor(cell / COLUMNS) + 0.5) * TILE });
const neighbours = (cell) => STEPS.map(([x, y]) => cell + x + y * COLUMNS);
