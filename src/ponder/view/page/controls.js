// The buttons under the board: the legal moves, undo and hint, and handing the game to agents.
import { button, element, fill } from "./dom.js";
import { dialog, field } from "./forms.js";

const RESERVED = "zhta";
const GLYPHS = { ArrowUp: "↑", ArrowDown: "↓", ArrowLeft: "←", ArrowRight: "→" };
const MOST_RACERS = 6;
const MOST_KEPT = 10;

// By key: the arrows, and each initial that only one move has.
export function keysOf({ choices = [], arrows = {} }) {
  const initials = choices.map((name) => name[0]?.toLowerCase());
  const isOwn = (initial) => !RESERVED.includes(initial) && /^[\p{L}\p{N}]$/u.test(initial) && initials.indexOf(initial) === initials.lastIndexOf(initial);
  return new Map([...Object.entries(arrows), ...choices.map((name, at) => [initials[at], name]).filter(([initial]) => isOwn(initial))]);
}

export class Controls {
  #moves = element("div.choices", { role: "group", "aria-label": "Moves" });
  #agents = element("select", { "aria-label": "Agent", onchange: () => this.#describeAgent() });
  #options = element("input", { "aria-label": "The agent's options", size: 12, spellcheck: false, autocapitalize: "off" });
  #shown = "";
  #met = new Map();

  constructor(game) {
    this.game = game;
    this.#options.onkeydown = (event) => event.key === "Enter" && game.handOver();
    this.back = button("Back to my game", () => game.leaveRace(), { title: "Esc", hidden: true });
    this.own = element("div.own", {}, this.#moves, element("div.tools", {},
      element("div", {},
        button("Undo", () => game.undo(), { title: "Z" }), button("Hint", () => game.hint(), { title: "H" }), button("Restart", () => game.undo(0))),
      element("div", {}, this.#agents, this.#options, button("Let it play", () => game.handOver(), { title: "A", className: "primary" })),
      button("Side by side…", () => this.#askForRacers(), { title: "Several agents on this same game" })));
    this.element = element("div.controls", {}, this.own, this.back);
  }

  offer(world) {
    [this.#shown, this.#met] = ["", new Map()];
    if (world === this.world) return;
    this.world = world;
    fill(this.#agents, world.agents.map(({ name, summary = "" }) => element("option", { value: name, title: summary }, name)));
    this.#agents.value = world.agent;
    this.#describeAgent();
  }

  get agent() {
    return [this.#agents.value, this.#options.value.trim()].filter(Boolean).join(":");
  }

  #describeAgent() {
    const { options = [] } = this.world.agents[this.#agents.selectedIndex];
    const title = `Options, as name=value: ${options.join(", ")}`;
    Object.assign(this.#options, { value: "", hidden: !options.length, placeholder: `${options.find((each) => each !== "heuristic")}=…`, title });
  }

  // `note` stands in where there is no move to make.
  show(frame, note) {
    const shown = JSON.stringify([frame.choices, note]);
    if (shown === this.#shown) return;
    this.#shown = shown;
    const keys = [...keysOf(frame)];
    const focused = this.#moves.contains(document.activeElement) && document.activeElement.value;
    // Where there are few moves, the illegal ones keep their places, so that no button shifts under a finger.
    const { choices = [] } = frame;
    if (this.#met.size <= MOST_KEPT) choices.forEach((name) => this.#met.set(name, this.#met.get(name)));
    const buttons = (this.#met.size <= MOST_KEPT && !note ? [...this.#met.keys()] : choices).map((name) => {
      const key = keys.find(([, each]) => each === name)?.[0] ?? this.#met.get(name);
      if (this.#met.has(name)) this.#met.set(name, key);
      const hint = key && key !== name && element("kbd", { "aria-hidden": true }, GLYPHS[key] ?? key.toUpperCase());
      return element("button", { type: "button", value: name, disabled: !choices.includes(name), onclick: () => this.game.move(() => name) }, name, hint);
    });
    fill(this.#moves, buttons.length ? buttons : element("p.standing", {}, note));
    if (focused) (buttons.find((each) => each.value === focused && !each.disabled) ?? buttons.find((each) => !each.disabled))?.focus();
  }

  #askForRacers() {
    const boxes = this.world.agents.map(({ name }, at) => element("input", { type: "checkbox", value: name, checked: at < 2 }));
    const rows = boxes.map((box, at) => field(box.value, box, this.world.agents[at].summary));
    dialog(`Up to ${MOST_RACERS} agents, on this same game`, rows, "Start", () => {
      this.game.race(boxes.filter((each) => each.checked).map((each) => each.value));
    });
  }
}
