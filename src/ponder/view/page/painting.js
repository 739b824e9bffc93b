// Paints one picture on a canvas, at any scale from one pixel a tile upward.
import { FONT, drawDetail, drawPiece, familyOf, groundColour, hasDetail, inset, layerOf, write } from "./art.js";
import { palette } from "./theme.js";

const HEAT_LEVELS = 15;
const DETAILED = 14; // pixels a tile
const SMALLEST_ACTOR = 20;
const scratch = document.createElement("canvas");

const channelsOf = (hex) => [1, 3, 5, 7].map((at) => parseInt(hex.slice(at, at + 2) || "ff", 16));
const isActor = (kind) => ["player", "facing", "button"].includes(familyOf(kind));
const isPower = ([, , kind, label]) => kind !== "tile" || (label > 1 && Number.isInteger(Math.log2(label)));

// One pixel a tile, from a table of each kind at each heat.
function ground({ rows, columns, tiles, heat, kinds }, isDetailed) {
  const warm = channelsOf(palette().heat);
  const table = new Uint8ClampedArray(kinds.length * 64);
  kinds.forEach((kind, code) => {
    const own = channelsOf(groundColour(kind, isDetailed));
    for (let level = 0; level <= HEAT_LEVELS; level++) {
      const share = level && !["", "wall", "fire"].includes(kind) ? 0.12 + (0.62 * level) / HEAT_LEVELS : 0;
      table.set(own.map((each, at) => each + (warm[at] - each) * share), 64 * code + 4 * level);
    }
  });
  const image = new ImageData(columns, rows);
  const [colours, pixels] = [new Uint32Array(table.buffer), new Uint32Array(image.data.buffer)];
  for (let at = 0; at < pixels.length; at++) pixels[at] = colours[16 * tiles[at] + (heat ? heat[at] : 0)];
  if (scratch.width !== columns || scratch.height !== rows) Object.assign(scratch, { width: columns, height: rows });
  scratch.getContext("2d").putImageData(image, 0, 0);
  return scratch;
}

function details(pen, { columns, tiles, kinds }, side) {
  const isDetailed = kinds.map(hasDetail);
  const isRuled = kinds.map((kind) => !["", "wall", "slot", "fire"].includes(kind));
  const width = Math.max(1, Math.round(side / 60));
  pen.fillStyle = palette().shade;
  tiles.forEach((code, at) => {
    const [x, y] = [(at % columns) * side, Math.floor(at / columns) * side];
    if (isDetailed[code]) drawDetail(pen, kinds[code], x, y, side);
    if (!isRuled[code]) return;
    pen.fillRect(x + side - width, y, width, side - width);
    pen.fillRect(x, y + side - width, side, width);
  });
}

// `side` is a tile's, in pixels. `offsets` moves some pieces, by rows and columns.
export function paintPicture(pen, picture, side, offsets = new Map()) {
  const { rows, columns, pieces, labels } = picture;
  const isDetailed = side >= DETAILED * devicePixelRatio;
  pen.imageSmoothingEnabled = side < 2 && !Number.isInteger(side);
  pen.drawImage(ground(picture, isDetailed), 0, 0, columns * side, rows * side);
  if (isDetailed) details(pen, picture, side);

  const arePowers = pieces.every(isPower) && !pieces.some(([, , kind]) => kind === "placed");
  const layers = new Map([...new Set(pieces.map(([, , kind]) => kind))].map((kind) => [kind, layerOf(kind)]));
  for (const piece of [...pieces].sort((one, other) => layers.get(one[2]) - layers.get(other[2]))) {
    const [row, column, kind, label] = piece;
    const [down, across] = offsets.get(piece) ?? inset(kind, row, column, picture);
    const least = isActor(kind) ? SMALLEST_ACTOR : kind === "path" ? 7 : 2;
    const size = Math.round(Math.max(side, Math.min(least * devicePixelRatio, (columns * side) / 12)));
    const [x, y] = [column + across, row + down].map((at) => (at + 0.5) * side - size / 2);
    drawPiece(pen, kind === "tile" && arePowers ? "power" : kind, label, x, y, size);
  }

  const taken = new Set(labels.length ? pieces.filter(([, , kind]) => layers.get(kind) <= layerOf("player")).map(([row, column]) => row * columns + column) : []);
  for (const [row, column, text] of isDetailed ? labels : []) {
    const [depth, size] = taken.has(row * columns + column) ? [0.88, 0.16] : [0.52, 0.24];
    write(pen, text, (column + 0.5) * side, (row + depth) * side, Math.max(size * side, Math.min(side / 2.4, 12)), "ink", 0.9 * side);
  }
}

export function paintNames(pen, { rows, rowNames, columnNames }, side, margin) {
  Object.assign(pen, { font: `${margin * 0.55}px ${FONT}`, fillStyle: palette().faint, textAlign: "center", textBaseline: "middle" });
  const stride = Math.ceil(margin / side);
  rowNames.forEach((name, at) => at % stride || pen.fillText(name, -margin / 2, (at + 0.5) * side, margin));
  columnNames.forEach((name, at) => at % stride || pen.fillText(name, (at + 0.5) * side, rows * side + margin * 0.6, side * stride));
}
