// A picture in a box: it fits itself to the box, slides what has moved, and reports clicks and swipes.
import { familyOf } from "./art.js";
import { element } from "./dom.js";
import { paintNames, paintPicture } from "./painting.js";

const LARGEST_TILE = 190;
const NAMES_MARGIN = 22;
const SLIDE_MS = 110;
const SWIPE_PIXELS = 28;
const SAME_PIECE = { placed: "box", tile: "box", facing: "player" };
const isCalm = matchMedia("(prefers-reduced-motion: reduce)");

// For each piece that has stepped one tile: the way back to where it was.
function stepsBetween(before, after) {
  const [old, now] = [new Set(before.pieces), new Set(after.pieces)];
  const identity = ([, , kind, label]) => `${SAME_PIECE[familyOf(kind)] ?? kind} ${label}`;
  const movers = (pieces, others) => pieces.filter((each) => !others.has(each) && /^(box|player) /.test(identity(each)));
  const [gone, come] = [movers(before.pieces, now), movers(after.pieces, old)];
  if (gone.length !== come.length || come.length > 2 || before.rows !== after.rows || before.columns !== after.columns) return [];
  return come.flatMap((piece) => {
    const ways = gone.filter((each) => identity(each) === identity(piece)).map((each) => [each[0] - piece[0], each[1] - piece[1]]);
    return ways.length === 1 && Math.hypot(...ways[0]) === 1 ? [[piece, ways[0]]] : [];
  });
}

export class Board {
  picture = null;
  #steps = [];
  #slidFrom = 0;
  #room = [0, 0];
  #request = 0;

  // `onTap` gets an action's name, and `onSwipe` an arrow key's.
  constructor({ onTap, onSwipe } = {}) {
    this.canvas = element("canvas", { role: "img" });
    this.text = element("pre.text-board", { hidden: true });
    this.element = element("div.board", {}, this.canvas, this.text);
    new ResizeObserver(([{ contentRect }]) => {
      this.#room = [contentRect.width, contentRect.height];
      this.paint();
    }).observe(this.element);
    if (onTap) this.#listen(onTap, onSwipe);
  }

  show(picture, slides = false) {
    const canSlide = slides && !isCalm.matches && this.picture?.tiles && picture.tiles;
    [this.#steps, this.#slidFrom] = [canSlide ? stepsBetween(this.picture, picture) : [], performance.now()];
    this.picture = picture;
    [this.canvas.hidden, this.text.hidden] = [!picture.tiles, Boolean(picture.tiles)];
    this.text.textContent = picture.tiles ? "" : picture.caption;
    this.canvas.setAttribute("aria-label", `The board. ${picture.caption}`);
    this.paint();
  }

  paint() {
    const { picture, canvas } = this;
    if (!picture || !this.#room[0] || !this.#room[1]) return;
    if (!picture.tiles) return this.#fitText();
    const ratio = devicePixelRatio;
    const margin = Math.round(NAMES_MARGIN * ratio);
    const [left, bottom] = [picture.rowNames, picture.columnNames].map((names) => (names.length ? margin : 0));
    const [width, height] = this.#room.map((each) => each * ratio);
    const fitting = Math.min((width - left) / picture.columns, (height - bottom) / picture.rows, LARGEST_TILE * ratio);
    const side = fitting >= 6 ? Math.floor(fitting) : Math.max(fitting, 0.05);
    const size = { width: Math.ceil(left + side * picture.columns), height: Math.ceil(bottom + side * picture.rows) };
    if (canvas.width !== size.width || canvas.height !== size.height) Object.assign(canvas, size);
    canvas.style.width = `${size.width / ratio}px`;
    [this.left, this.side] = [left / ratio, side / ratio];

    const pen = canvas.getContext("2d");
    pen.setTransform(1, 0, 0, 1, left, 0);
    pen.clearRect(-left, 0, size.width, size.height);
    const rest = Math.max(0, 1 - (performance.now() - this.#slidFrom) / SLIDE_MS) ** 2;
    paintPicture(pen, picture, side, new Map(this.#steps.map(([piece, way]) => [piece, way.map((each) => each * rest)])));
    paintNames(pen, picture, side, margin);
    cancelAnimationFrame(this.#request);
    if (rest && this.#steps.length) this.#request = requestAnimationFrame(() => this.paint());
  }

  #fitText() {
    const lines = this.picture.caption.split("\n");
    const longest = lines.reduce((most, line) => Math.max(most, line.length), 1);
    const fitting = Math.min(this.#room[0] / (0.62 * (longest + 3)), this.#room[1] / (1.35 * (lines.length + 2)));
    this.text.style.fontSize = `${Math.min(Math.max(fitting, 13), 44)}px`;
    this.text.style.whiteSpace = lines.length === 1 ? "pre-wrap" : "pre";
  }

  #targetAt({ offsetX, offsetY }) {
    const [row, column] = [offsetY, offsetX - this.left].map((at) => Math.floor(at / this.side));
    return this.picture?.targets?.filter((each) => each[0] === row && each[1] === column).map((each) => each[2]) ?? [];
  }

  #listen(onTap, onSwipe) {
    let pressed = null;
    this.canvas.classList.add("playable");
    this.canvas.onpointermove = (event) => (this.canvas.style.cursor = this.#targetAt(event).length ? "pointer" : "");
    this.canvas.onpointerdown = (event) => {
      pressed = event.button ? null : event;
      this.canvas.setPointerCapture(event.pointerId);
    };
    this.canvas.onpointerup = (event) => {
      if (!pressed) return;
      const [across, down] = [event.clientX - pressed.clientX, event.clientY - pressed.clientY];
      pressed = null;
      if (Math.hypot(across, down) < SWIPE_PIXELS) onTap(this.#targetAt(event));
      else if (Math.abs(across) > Math.abs(down)) onSwipe(across > 0 ? "ArrowRight" : "ArrowLeft");
      else onSwipe(down > 0 ? "ArrowDown" : "ArrowUp");
    };
  }
}
