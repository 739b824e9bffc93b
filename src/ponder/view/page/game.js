// The game in hand: turns what a person does into orders, and the server's answers into frames.
import { addressOf } from "./address.js";
import { work } from "./api.js";
import { Controls, keysOf } from "./controls.js";
import { Setup } from "./setup.js";
import { Viewer } from "./viewer.js";

const MOST_WAITING = 8;

export class Game {
  plan = null; // all that reproduces it
  #table = "";
  #track = null;
  #job = null;
  #queue = Promise.resolve();
  #waiting = 0;

  constructor(catalog, status) {
    Object.assign(this, { worlds: catalog.worlds, status, controls: new Controls(this), setup: new Setup(this, catalog.mostBytes) });
    this.viewer = new Viewer({
      controls: this.controls.element,
      onPaint: () => this.#track && this.controls.show(this.#frame, this.#frame.action === null && !this.#job ? this.#track.summary : ""),
      onTap: (names) => this.move((frame) => names.find((name) => frame.choices?.includes(name))),
      onSwipe: (key) => this.move((frame) => keysOf(frame).get(key)),
    });
  }

  get #frame() {
    return this.#track.frames[Math.min(this.viewer.timeline.at, this.#track.frames.length - 1)];
  }

  get #isRacing() {
    return this.viewer.tracks[0] !== this.#track;
  }

  // Orders go one at a time, so that quick key presses are kept, in order.
  #enqueue(task) {
    if (this.#waiting >= MOST_WAITING) return undefined;
    this.#waiting++;
    const done = this.#queue.then(task).finally(() => this.#waiting--);
    this.#queue = done.catch(reportError);
    return done;
  }

  // Gives the answer's events merged into one, but for the frames, which go into `tracks`.
  async #send(order, tracks, title, onBatch) {
    const answer = {};
    const onEvent = ({ track, at, frame, summary, ...rest }) => {
      if (frame) tracks[track].frames.splice(at, Infinity, frame);
      if (summary) tracks[track].summary = summary;
      Object.assign(answer, rest);
    };
    this.#job = work({ table: this.#table, ...order }, onEvent, onBatch);
    this.status.busy(() => answer.progress || title, () => this.cancel());
    await this.#job;
    this.#job = null;
    this.status.say(answer.error ?? (answer.cancelled ? "Cancelled." : answer.note), answer.error ? "problem" : "note");
    return answer;
  }

  #settle({ table, moves, standing }) {
    if (!table) return;
    [this.#table, this.plan.moves, this.#track.summary] = [table, moves, standing];
    this.viewer.refresh();
    clearTimeout(this.writing); // browsers limit how often the address may change
    this.writing = setTimeout(() => this.isShown && history.replaceState(null, "", addressOf(this.plan)), 150);
  }

  cancel() {
    this.#job?.cancel();
  }

  // Gives the error, if there is one. The game in hand is then kept.
  open(plan, { isQuiet = false } = {}) {
    this.cancel();
    return this.#enqueue(async () => {
      const error = await this.#open(plan);
      if (error && isQuiet) this.status.clear();
      return error;
    });
  }

  async #open(plan) {
    const track = { label: "", summary: "", frames: [] };
    const world = this.worlds.find((each) => each.name === plan.world);
    const isCut = plan.file && plan.file.data === null;
    const order = { do: "open", ...plan, opponent: plan.opponent || null };
    const answer = isCut ? { error: `${plan.file.name} was too large for the address. Load it again.` } : await this.#send(order, [track], "Setting up");
    if (answer.opened) {
      [this.plan, this.opened, this.#track] = [{ ...plan, seed: answer.opened.hasSeed ? answer.opened.seed : "" }, answer.opened, track];
      this.controls.offer(world);
      this.leaveRace();
      this.#settle(answer);
      this.status.say(answer.opened.skipped.join(" "), "problem");
    } else if (isCut) this.status.say(answer.error, "problem");
    if (this.plan?.world === plan.world) this.setup.show(world, this.plan, this.opened);
    else if (world) this.setup.show(world, { world: plan.world, settings: {} });
    this.viewer.element.hidden = !this.isShown || this.plan?.world !== plan.world;
    return answer.opened ? undefined : (answer.error ?? "Cancelled.");
  }

  // `makeOrder` is asked when the order's turn comes, and may give none.
  #order(makeOrder, title, onBatch, tracks) {
    return this.#enqueue(async () => {
      const order = this.#track && makeOrder();
      if (!order) return;
      const send = () => this.#send(order, tracks ?? [this.#track], title, onBatch);
      let answer = await send();
      // The server forgets old tables, and all when it restarts.
      if (answer.gone && !(await this.#open(this.plan))) answer = await send();
      this.#settle(answer);
      if (answer.abandoned) await this.#open(this.plan);
    });
  }

  #playing(makeOrder) {
    const order = () => {
      if (this.#isRacing) return null;
      this.viewer.timeline.pause();
      return makeOrder();
    };
    return this.#order(order, "Thinking", () => this.viewer.grown(Infinity));
  }

  move(choose) {
    this.#playing(() => {
      const action = choose(this.#frame);
      return action !== undefined && { do: "move", at: this.viewer.timeline.at, action };
    });
  }

  undo(at) {
    this.cancel();
    this.#playing(() => ({ do: "undo", at: at ?? this.viewer.timeline.at }));
  }

  hint() {
    this.#order(() => !this.#isRacing && { do: "hint", at: this.viewer.timeline.at }, "Looking for a hint");
  }

  async #watch(makeOrder, title, tracks) {
    const { timeline } = this.viewer;
    const order = () => {
      const made = makeOrder();
      timeline.isGrowing = true;
      timeline.play();
      return made;
    };
    await this.#order(order, title, () => this.viewer.grown(), tracks);
    timeline.isGrowing = false;
  }

  handOver() {
    if (this.#job || this.#isRacing) return;
    const { agent } = this.controls;
    const order = () => {
      const at = this.#frame.choices ? this.viewer.timeline.at : 0; // a finished game is played again
      this.viewer.timeline.jump(at);
      return { do: "agent", at, agent };
    };
    this.#watch(order, `${agent} is playing`);
  }

  race(agents) {
    const tracks = agents.map((label) => ({ label, summary: "", frames: [] }));
    this.cancel();
    const order = () => {
      if (tracks.length) this.#present(tracks, 0);
      return { do: "race", agents };
    };
    this.#watch(order, "The agents are playing", tracks);
  }

  leaveRace() {
    this.cancel();
    this.#present([this.#track], Infinity);
  }

  #present(tracks, at) {
    this.viewer.show(tracks, at);
    [this.controls.own.hidden, this.controls.back.hidden] = [this.#isRacing, !this.#isRacing];
  }

  // Returns whether the key meant anything.
  press(key) {
    if (key === "Escape") {
      if (this.#job) this.cancel();
      else if (this.#isRacing) this.leaveRace();
      else this.status.clear();
      return true;
    }
    if (!this.#track) return false;
    if (this.#isRacing) return this.viewer.press(key);
    const typed = key.length === 1 ? key.toLowerCase() : key;
    const commands = { z: () => this.undo(), Backspace: () => this.undo(), h: () => this.hint(), a: () => this.handOver() };
    const usesArrows = this.#track.frames.some((frame) => Object.keys(frame.arrows ?? {}).length);
    if (Object.hasOwn(commands, typed)) commands[typed]();
    else if (typed.startsWith("Arrow") ? usesArrows : /^[^t., ]$/.test(typed)) this.move((frame) => keysOf(frame).get(typed));
    else return this.viewer.press(key);
    return true;
  }
}
