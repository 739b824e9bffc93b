// The key under the board: each kind of thing that has appeared, with its name.
import { familyOf } from "./art.js";
import { element, fill } from "./dom.js";
import { paintPicture } from "./painting.js";

const TILE_NAMES = { goal: "goal", dead: "dead square", visited: "visited", safe: "safe", fog: "unseen", fire: "fire" };
const PIECE_NAMES = { path: "plan", placed: "box on a goal", first: "first player", second: "second player", best: "chosen", arrow: "other actions" };
const SWATCH = 26;

function swatch(tile, kind, heat) {
  const side = Math.round(SWATCH * devicePixelRatio);
  const canvas = element("canvas", { width: side, height: side });
  const pen = canvas.getContext("2d");
  // A badge sits in a corner of its tile, so the swatch shows that corner alone.
  const corner = { breeze: [0, 0], stench: [2, 0], glitter: [0, 2] }[kind];
  if (corner) pen.translate(-corner[0] * side, -corner[1] * side);
  const picture = { rows: 1, columns: 1, tiles: [0], heat, kinds: [tile], labels: [], pieces: kind ? [[0, 0, kind, ""]] : [] };
  paintPicture(pen, picture, corner ? 3 * side : side);
  return canvas;
}

export class Key {
  element = element("div.key");
  #entries = new Map();

  clear() {
    this.#entries.clear();
    fill(this.element);
  }

  add({ kinds = [], pieces = [], heat }) {
    const known = this.#entries.size;
    for (const kind of kinds) if (Object.hasOwn(TILE_NAMES, kind)) this.#entries.set(TILE_NAMES[kind], [kind]);
    if (heat) this.#entries.set("danger", ["floor", "", [10]]);
    for (const [, , kind, label] of pieces) {
      const family = familyOf(kind);
      if (label || family === "facing" || family === "player") continue;
      this.#entries.set(Object.hasOwn(PIECE_NAMES, family) ? PIECE_NAMES[family] : kind, ["floor", kind]);
    }
    if (this.#entries.size > known) this.paint();
  }

  paint() {
    fill(this.element, [...this.#entries].slice(0, 16).map(([name, look]) => element("span", {}, swatch(...look), name)));
  }
}
