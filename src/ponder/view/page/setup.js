// The bar that chooses a game: its seed, level, file and settings.
import { button, element, fill } from "./dom.js";
import { dialog, field } from "./forms.js";

function select(label, pairs, value, onchange) {
  const made = element("select", { "aria-label": label }, pairs.map(([each, text]) => element("option", { value: each }, text)));
  made.value = value;
  made.onchange = () => onchange?.(made.value);
  return made;
}

function base64Of(file) {
  return new Promise((resolve, reject) => {
    const reader = Object.assign(new FileReader(), { onload: () => resolve(reader.result.split(",")[1] ?? ""), onerror: reject });
    reader.readAsDataURL(file);
  });
}

export class Setup {
  element = element("div.setup");

  constructor(game, mostBytes) {
    Object.assign(this, { game, mostBytes });
  }

  // `opened` is what the server said of the game in hand, if there is one.
  show(world, plan, opened = { names: [], seats: 1 }) {
    const change = (changes) => this.game.open({ ...plan, moves: [], ...changes });
    const { names, hasSeed } = opened;
    const focused = this.element.contains(document.activeElement) && [...this.element.children].findIndex((each) => each.contains(document.activeElement));
    const seed = element("input", { value: plan.seed ?? "", size: 9, inputMode: "numeric", onchange: () => change({ seed: seed.value.trim() }) });
    const picker = element("input", { type: "file", hidden: true, onchange: () => this.#load(picker.files[0], change).finally(() => (picker.value = "")) });
    const maps = [["", "random cave"], ...world.maps.map((each) => [each, each])];
    const levels = names.map((name, at) => [at, String(at + 1) === name ? `Level ${name}` : `${at + 1}. ${name}`]);
    fill(this.element,
      names.length > 1 && select("Level", levels, plan.trial ?? 0, (trial) => change({ trial: Number(trial) })),
      names.length === 1 && plan.file && element("span.subtitle", {}, names[0]),
      world.maps.length > 0 && !plan.file && select("Map", maps, plan.map ?? "", (map) => change({ map })),
      hasSeed && element("label", {}, "Seed ", seed),
      (hasSeed || plan.file) && button("New game", () => change({ seed: "", file: null, map: "", trial: 0 })),
      (world.settings.length > 0 || opened.seats > 1) && button("Settings…", () => this.#askForSettings(world, plan, opened)),
      world.takesFiles && [button("Load file…", () => picker.click()), picker]);
    const again = this.element.children[focused];
    (again?.querySelector("input") ?? again)?.focus();
  }

  async #load(file, change) {
    if (!file) return;
    if (file.size > this.mostBytes) this.game.status.say(`${file.name} is larger than the limit of ${this.mostBytes / 2 ** 20} MB.`, "problem");
    else await change({ file: { name: file.name, data: await base64Of(file) }, map: "", trial: 0 });
  }

  #askForSettings(world, plan, { seats }) {
    const inputs = world.settings.map((each) =>
      element("input", { value: plan.settings[each.name] ?? each.default, disabled: each.isFixed, spellcheck: false, autocapitalize: "off" }));
    const fields = world.settings.map(({ name, help, isFixed }, at) => field(name, inputs[at], isFixed ? "Change this with --set." : help));
    const seat = select("Your seat", Array.from({ length: seats }, (_, at) => [at, `Player ${at}${at ? "" : " (moves first)"}`]), plan.seat ?? 0);
    const opponent = element("input", { value: plan.opponent ?? "", placeholder: world.agent, spellcheck: false, autocapitalize: "off" });
    const agents = `${world.agents.map((each) => each.name).join(", ")}; with options as in mcts:seconds=1`;
    if (seats > 1) fields.push(field("your seat", seat), field("opponent", opponent, agents));
    dialog("Settings", fields, "Start a game", () => {
      const typed = world.settings.map((each, at) => [each.name, inputs[at].value.trim(), each.default]);
      const settings = Object.fromEntries(typed.filter(([, value, usual]) => value && value !== usual));
      return this.game.open({ ...plan, settings, seat: Number(seat.value), opponent: opponent.value.trim(), moves: [] }, { isQuiet: true });
    });
  }
}
