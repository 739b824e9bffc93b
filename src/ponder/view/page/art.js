// The drawings of tiles and pieces, each on a square of 100 by 100.
import { palette } from "./theme.js";

export const FONT = "system-ui, sans-serif";
const OTHER_COLOURS = ["blue", "orange", "teal", "purple", "bark", "faint"];
const TURNS = { north: 0, up: 0, east: 1, right: 1, south: 2, down: 2, west: 3, left: 3 };
const STEPS = [[0, -1], [1, 0], [0, 1], [-1, 0]];
const POWER_COLOURS = ["#dbe9f6", "#b9d7ef", "#8cbfe6", "#5aa3d8", "#2b7fc0", "#175d9c", "#f7dc8a", "#f5c453",
  "#f0a330", "#e27c12", "#c25500", "#9a4f9e", "#753587", "#521f6b", "#30123f"];
const PALE_POWERS = [0, 1, 2, 3, 6, 7, 8, 9];

const circle = (x, y, r) => `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0z`;
const square = (edge, r, side = 100 - 2 * (edge + r)) =>
  `M${edge + r} ${edge}h${side}q${r} 0 ${r} ${r}v${side}q0 ${r} ${-r} ${r}h${-side}q${-r} 0 ${-r} ${-r}v${-side}q0 ${-r} ${r} ${-r}z`;
const colourOf = (name) => palette()[name] ?? name;
const otherColour = (kind) => OTHER_COLOURS[[...kind].reduce((sum, each) => sum + each.codePointAt(0), 0) % 6];

function paint(pen, path, colour) {
  pen.fillStyle = colourOf(colour);
  pen.fill(new Path2D(path));
}

function trace(pen, path, colour, width) {
  Object.assign(pen, { strokeStyle: colourOf(colour), lineWidth: width, lineCap: "round", lineJoin: "round" });
  pen.stroke(new Path2D(path));
}

export function write(pen, text, x, y, size, colour, widest = 80, halo = "") {
  Object.assign(pen, { font: `650 ${size}px ${FONT}`, textAlign: "center", textBaseline: "middle" });
  pen.font = `650 ${size * Math.min(1, widest / pen.measureText(text).width)}px ${FONT}`;
  if (halo) {
    Object.assign(pen, { strokeStyle: colourOf(halo), lineWidth: size / 4, lineJoin: "round" });
    pen.strokeText(text, x, y);
  }
  pen.fillStyle = colourOf(colour);
  pen.fillText(text, x, y);
}

function turned(pen, way, draw) {
  pen.save();
  pen.translate(50, 50);
  pen.rotate((TURNS[way] * Math.PI) / 2);
  pen.translate(-50, -50);
  draw();
  pen.restore();
}

function robot(pen) {
  paint(pen, circle(50, 50, 29), "#ffffff");
  paint(pen, circle(50, 50, 26), "blue");
  paint(pen, "M39 38h22a10 10 0 0 1 0 20H39a10 10 0 0 1 0-20z", "#ffffff");
  paint(pen, circle(41, 48, 4) + circle(59, 48, 4), "#14171f");
}

function crate(pen, colour, edge, mark) {
  paint(pen, square(8, 10), edge);
  paint(pen, square(14, 6), colour);
  trace(pen, ...mark);
}

function numbered(pen, label, colour, ink) {
  paint(pen, square(5, 11), colour);
  write(pen, label, 50, 53, 44, ink, 72);
}

function stone(pen, colour, mark) {
  paint(pen, circle(50, 50, 39), colour);
  trace(pen, mark, "#00000066", 7);
}

function beast(pen, colour, eyes) {
  paint(pen, "M27 38L20 15l22 13zM73 38l7-23-22 13z", "gold");
  paint(pen, "M21 80V55a29 30 0 0 1 58 0v25l-10-6-9.5 7-9.5-7-9.5 7-9.5-7z", colour);
  eyes();
  paint(pen, "M36 62h28l-5 9-4.5-6-4.5 6-4.5-6-4.5 6z", "#ffffff");
}

function badge(pen, x, y, colour, draw) {
  pen.translate(x, y);
  paint(pen, circle(0, 0, 13.5), "paper");
  draw(colour);
}

function arrow(pen, way, label, colour) {
  const [across, down] = STEPS[TURNS[way]];
  turned(pen, way, () => {
    const shape = colour === "blue" ? "M50-20l20 22H58v17H42V2H30z" : "M50-8l11 13h-7v13h-8V5h-7z";
    trace(pen, shape, "paper", 4);
    paint(pen, shape, colour);
  });
  write(pen, label, 50 + 52 * across - 32 * down, 50 + 50 * down + 27 * across, 15, "ink", 36, "paper");
}

// Pieces in the order of their layers. One may reach half a square past its own.
const PIECES = {
  exit: (pen) => trace(pen, "M37 20v60M63 20v60M37 32h26M37 50h26M37 68h26", "teal", 6),
  path: (pen) => paint(pen, circle(50, 50, 23), "route"),
  pit(pen) {
    paint(pen, "M16 52a34 27 0 1 0 68 0 34 27 0 1 0-68 0z", "wall");
    paint(pen, "M22 56a28 20 0 1 0 56 0 28 20 0 1 0-56 0z", "hole");
  },
  button(pen) {
    paint(pen, square(10, 14), "#ffffff");
    paint(pen, square(15, 10), "teal");
    trace(pen, "M50 29v20M37 38a19 19 0 1 0 26 0", "#ffffff", 7);
  },
  "dead wumpus": (pen) => beast(pen, "faint", () => trace(pen, "M35 43l10 10m0-10L35 53M55 43l10 10m0-10L55 53", "paper", 4)),
  wumpus: (pen) => beast(pen, "orange", () => {
    paint(pen, circle(40, 48, 7) + circle(60, 48, 7), "#ffffff");
    paint(pen, circle(41, 49, 3) + circle(59, 49, 3), "#14171f");
  }),
  gold(pen) {
    const bars = "M20 74l5-17h19l5 17zM51 74l5-17h19l5 17zM35.5 54l5-17h19l5 17z";
    trace(pen, bars, "bark", 5);
    paint(pen, bars, "gold");
  },
  person(pen) {
    const figure = `${circle(50, 34, 12)}M29 78q0-28 21-28t21 28z`;
    trace(pen, figure, "bark", 5);
    paint(pen, figure, "gold");
  },
  box: (pen) => crate(pen, "wood", "bark", ["M27 27l46 46M73 27L27 73", "bark", 6]),
  placed: (pen, label) => label ? numbered(pen, label, "blue", "#ffffff") : crate(pen, "teal", "#045c4a", ["M31 52l14 14 25-30", "#ffffff", 9]),
  tile: (pen, label) => numbered(pen, label, "wood", "#14171f"),
  power(pen, label) {
    const rank = Math.min(Math.log2(label), POWER_COLOURS.length) - 1;
    numbered(pen, label, POWER_COLOURS[rank], PALE_POWERS.includes(rank) ? "#14171f" : "#ffffff");
  },
  first: (pen) => stone(pen, "#f08a24", "M38 38l24 24M62 38L38 62"),
  second: (pen) => stone(pen, "#8fd3f7", circle(50, 50, 15)),
  facing(pen, _, way) {
    turned(pen, way, () => paint(pen, "M50 5l17 24H33z", "blue"));
    robot(pen);
  },
  player: robot,
  breeze: (pen) => badge(pen, 17, 17, "sky", (colour) => trace(pen, "M-8-3H3a3 3 0 1 0-3-3M-8 3H5a3 3 0 1 1-3 3", colour, 2.6)),
  stench: (pen) => badge(pen, 83, 17, "orange", (colour) => trace(pen, "M-6-7q3 3.5 0 7t0 7M0-7q3 3.5 0 7t0 7M6-7q3 3.5 0 7t0 7", colour, 2.6)),
  glitter: (pen) => badge(pen, 17, 83, "gold", (colour) => paint(pen, "M0-11L3-3l8 3-8 3-3 8-3-8-8-3 8-3z", colour)),
  arrow: (pen, label, way) => arrow(pen, way, label, "faint"),
  best: (pen, label, way) => arrow(pen, way, label, "blue"),
};
const LAYERS = Object.keys(PIECES);

// What is drawn on top of a tile's colour, where there is room.
const DETAILS = {
  wall: (pen) => paint(pen, square(7, 8), "brick"),
  goal: (pen) => trace(pen, circle(50, 50, 17), "teal", 8),
  dead: (pen) => trace(pen, "M42 42l16 16M58 42L42 58", "faint", 3),
  fog: (pen) => trace(pen, "M0 50L50 0M0 100L100 0M50 100l50-50", "mist", 3),
  fire: (pen) => paint(pen, "M52 14q4 20 16 32a23 23 0 1 1-38 4q5 6 9 6-3-26 13-42z", "flame"),
  slot: (pen) => paint(pen, circle(50, 50, 39), "paper"),
};
const GROUNDS = ["floor", "wall", "dead", "visited", "safe", "fog", "fire", "slot", "on", "off"];

// "facing north" is the drawing "facing", turned.
export function familyOf(kind) {
  const [family, way] = kind.split(" ");
  return Object.hasOwn(TURNS, way) && Object.hasOwn(PIECES, family) ? family : kind;
}

export const layerOf = (kind) => (LAYERS.includes(familyOf(kind)) ? LAYERS.indexOf(familyOf(kind)) : LAYERS.indexOf("box"));
export const hasDetail = (kind) => Object.hasOwn(DETAILS, kind);

// An arrow that would leave the board is drawn this far, in tiles, back inside it.
export function inset(kind, row, column, { rows, columns }) {
  if (!["arrow", "best"].includes(familyOf(kind))) return [0, 0];
  const [across, down] = STEPS[TURNS[kind.split(" ")[1]]];
  const leaves = row + down < 0 || row + down >= rows || column + across < 0 || column + across >= columns;
  return leaves ? [-0.2 * down, -0.2 * across] : [0, 0];
}

// Tiny walls are paler, or they would drown all else.
export function groundColour(kind, isDetailed) {
  if (kind === "wall" && !isDetailed) return palette().farWall;
  if (!kind) return "#00000000";
  return kind === "goal" ? palette().floor : GROUNDS.includes(kind) ? palette()[kind] : `${colourOf(otherColour(kind))}66`;
}

const sprites = new Map();
document.addEventListener("theme", () => sprites.clear());

// A drawing as pixels, with a margin of half a square all round a piece.
function spriteOf(key, side, margin, draw) {
  if (sprites.size > 600) sprites.clear();
  if (!sprites.has(key)) {
    const canvas = Object.assign(document.createElement("canvas"), { width: side + 2 * margin, height: side + 2 * margin });
    const pen = canvas.getContext("2d");
    pen.setTransform(side / 100, 0, 0, side / 100, margin, margin);
    draw(pen);
    sprites.set(key, canvas);
  }
  return sprites.get(key);
}

export function drawDetail(pen, kind, x, y, side) {
  pen.drawImage(spriteOf(`${side} ${kind}`, side, 0, DETAILS[kind]), x, y);
}

export function drawPiece(pen, kind, label, x, y, side) {
  const family = familyOf(kind);
  const margin = family === "arrow" || family === "best" ? Math.ceil(side / 2) : 0;
  const sprite = spriteOf(JSON.stringify([side, kind, label]), side, margin, (own) => {
    const needsWay = ["facing", "arrow", "best"].includes(kind);
    if (Object.hasOwn(PIECES, family) && !needsWay) return PIECES[family](own, label, kind.split(" ")[1]);
    paint(own, circle(50, 50, 36), otherColour(kind));
    return write(own, label || [...kind][0]?.toUpperCase() || "", 50, 53, 38, "#ffffff", 56);
  });
  pen.drawImage(sprite, Math.round(x) - margin, Math.round(y) - margin);
}
