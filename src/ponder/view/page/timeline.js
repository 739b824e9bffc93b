// Plays, pauses, steps and scrubs through numbered positions.
import { element, fill, icon, iconButton } from "./dom.js";

const SPEEDS = [1, 3, 10, 30, 100, 1000];

export class Timeline {
  at = 0;
  last = 0;
  isGrowing = false; // while it is, playing waits at the end for more
  #isPlaying = false;
  #request = 0;
  #onSeek;

  constructor(onSeek, ...extras) {
    this.#onSeek = onSeek;
    this.toggleButton = iconButton("play", "Play or pause (Space)", () => this.toggle());
    this.slider = element("input", { type: "range", min: 0, max: 0, value: 0, "aria-label": "Step", oninput: () => this.jump(Number(this.slider.value)) });
    this.counter = element("span.counter");
    this.speed = element("select", { "aria-label": "Steps a second" }, SPEEDS.map((each) => element("option", { value: each }, `${each}/s`)));
    this.speed.value = 3;
    this.speed.onchange = () => (this.hasOwnSpeed = true);
    const buttons = element("div.transport", {},
      iconButton("first", "To the start (Home)", () => this.jump(0)),
      iconButton("back", "A step back (,)", () => this.jump(this.at - 1)),
      this.toggleButton,
      iconButton("next", "A step on (.)", () => this.jump(this.at + 1)),
      iconButton("last", "To the end (End)", () => this.jump(this.last)));
    this.element = element("div.timeline", { role: "group", "aria-label": "Timeline" }, buttons, this.slider, this.counter, this.speed, extras);
  }

  setLast(last) {
    this.slider.max = this.last = last;
    if (!this.hasOwnSpeed) this.speed.value = last > 1500 ? 30 : last > 60 ? 10 : 3;
    this.seek(this.at);
  }

  seek(at) {
    this.slider.value = this.at = Math.min(Math.max(at, 0), this.last);
    this.counter.textContent = `${this.at} / ${this.last}`;
    this.#onSeek();
  }

  jump(at) {
    this.pause();
    this.seek(at);
  }

  toggle() {
    if (this.#isPlaying) return this.pause();
    if (this.at === this.last && !this.isGrowing) this.seek(0);
    return this.play();
  }

  play() {
    this.#setPlaying(true);
    let before = performance.now();
    let owed = 0;
    const tick = (now) => {
      owed += (Math.min(Math.max(now - before, 0), 200) * this.speed.value) / 1000;
      before = now;
      if (owed >= 1 && this.at < this.last) this.seek(this.at + Math.floor(owed));
      owed %= 1;
      if (this.at === this.last && !this.isGrowing) this.pause();
      else this.#request = requestAnimationFrame(tick);
    };
    this.#request = requestAnimationFrame(tick);
  }

  pause() {
    if (this.#isPlaying) this.#setPlaying(false);
  }

  #setPlaying(isPlaying) {
    cancelAnimationFrame(this.#request);
    this.#isPlaying = isPlaying;
    this.toggleButton.setAttribute("aria-pressed", isPlaying);
    fill(this.toggleButton, icon(isPlaying ? "pause" : "play"));
  }

  // Returns whether the key is one of the timeline's.
  press(key) {
    const places = { ",": this.at - 1, ArrowLeft: this.at - 1, ".": this.at + 1, ArrowRight: this.at + 1, Home: 0, End: this.last };
    if (key === " ") this.toggle();
    else if (Object.hasOwn(places, key)) this.jump(places[key]);
    else return false;
    return true;
  }
}
