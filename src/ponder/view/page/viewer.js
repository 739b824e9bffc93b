// Boards side by side on one timeline, with the mind of the chosen one.
import { Board } from "./board.js";
import { element, fill } from "./dom.js";
import { Key } from "./key.js";
import { Mind } from "./mind.js";
import { Timeline } from "./timeline.js";

export class Viewer {
  tracks = []; // each has a label, a summary and frames
  #views = [];
  #chosen = 0;
  #painted = -1;
  #request = 0;
  #key = new Key();
  #mind = new Mind();
  #boards = element("div.boards");
  #truth = element("input", { type: "checkbox", role: "switch", onchange: () => this.refresh() });
  #truthSwitch = element("label.switch", { title: "Show what is hidden (T)", hidden: true }, this.#truth, "Truth");

  // A live game adds `controls` under the board, and is told of each `onPaint`, `onTap` and `onSwipe`.
  constructor(live = {}) {
    this.live = live;
    this.timeline = new Timeline(() => this.refresh(), this.#truthSwitch);
    const stage = element("div.stage", {}, this.#boards, this.#key.element, live.controls);
    this.element = element("main.viewer", {}, stage, this.timeline.element, this.#mind.element);
    document.addEventListener("theme", () => (this.#key.paint(), this.refresh()));
  }

  show(tracks, at = 0) {
    [this.tracks, this.#chosen, this.#painted] = [tracks, 0, NaN];
    this.#key.clear();
    this.#views = tracks.map((_, number) => {
      const [board, caption] = [new Board(tracks.length === 1 ? this.live : {}), element("figcaption")];
      const choose = () => ((this.#chosen = number), this.refresh());
      const name = tracks.length > 1 && element("button.track", { type: "button" });
      return { board, caption, name, figure: element("figure", { onclick: choose }, name, board.element, caption) };
    });
    this.#boards.dataset.count = tracks.length;
    fill(this.#boards, this.#views.map((each) => each.figure));
    this.timeline.jump(0);
    this.grown(at);
  }

  // To be called when the tracks' frames have changed.
  grown(at = this.timeline.at) {
    this.timeline.setLast(Math.max(0, ...this.tracks.map((each) => each.frames.length - 1)));
    this.timeline.seek(at);
  }

  // However often this is called, the page is painted once for each of the screen's frames.
  refresh() {
    this.#request ||= requestAnimationFrame(() => this.#paint());
  }

  #paint() {
    const { at } = this.timeline;
    const slides = Math.abs(at - this.#painted) === 1 && this.timeline.speed.value <= 10;
    [this.#request, this.#painted] = [0, at];
    this.tracks.forEach((track, number) => {
      const { board, caption, name } = this.#views[number];
      if (name) {
        fill(name, element("b", {}, track.label), " ", at >= track.frames.length - 1 && track.summary);
        name.setAttribute("aria-pressed", number === this.#chosen);
      }
      const own = Math.min(at, track.frames.length - 1);
      if (own < 0) return;
      const { picture, truth } = track.frames[own];
      const shown = (this.#truth.checked && truth) || picture;
      board.show(shown, slides);
      caption.textContent = (shown.tiles && (shown.caption || picture.caption)) || "";
      this.#key.add(shown);
      if (number !== this.#chosen) return;
      this.#truthSwitch.hidden = !truth;
      this.#mind.show(track, own, track.summary);
    });
    this.element.dataset.step = at;
    this.live.onPaint?.();
  }

  press(key) {
    if (key.toLowerCase() !== "t" || this.#truthSwitch.hidden) return this.timeline.press(key);
    this.#truth.click();
    return true;
  }
}
