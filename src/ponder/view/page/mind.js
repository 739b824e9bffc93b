// The pane beside the board: why the agent acted.
import { Board } from "./board.js";
import { element, fill } from "./dom.js";

const section = (title, ...content) => element("section", {}, element("h3", {}, title), ...content);
const counted = (number) => (number ? number.toLocaleString("en") : "");
const row = (tag, cells) => element("tr", {}, cells.map((cell) => element(tag, {}, cell)));

function bars(options, chosen) {
  const rows = options.map(({ name, worth, visits, share }) => {
    const bar = element("div.bar");
    bar.style.width = `${100 * share}%`;
    const line = row("td", [name, bar, worth ?? "not searched", counted(visits)]);
    line.classList.toggle("chosen", name === chosen);
    return line;
  });
  return element("table.bars", {}, row("th", ["move", "", "value", options.some((each) => each.visits) && "visits"]), rows);
}

// Branches are built when they are opened. Those on the expected line start open.
function branches(nodes, line) {
  return element("ul.tree", {}, nodes.map(({ name, worth, visits, chance, children }) => {
    const notes = [chance, worth, visits && `${counted(visits)} visit${visits > 1 ? "s" : ""}`].filter(Boolean).join(" · ");
    const head = [element(name === line[0] ? "b" : "span", {}, name), " ", element("small", {}, notes)];
    if (!children) return element("li.leaf", {}, head);
    const branch = element("details", { open: name === line[0] }, element("summary", {}, head));
    const grow = () => branch.open && branch.children.length === 1 && branch.append(branches(children, name === line[0] ? line.slice(1) : []));
    branch.ontoggle = grow;
    grow();
    return element("li", {}, branch);
  }));
}

export class Mind {
  element = element("aside.mind", { "aria-label": "The agent's mind", tabIndex: 0 });
  #above = element("div");
  #panels = element("div.panels");
  #below = element("div");
  #boards = [];

  constructor() {
    fill(this.element, this.#above, this.#panels, this.#below);
  }

  show({ label, frames }, at, idle) {
    const frame = frames[at];
    const { action, reason, figures, tree, tables = [], line = [], panels = [] } = frame;
    const isLast = at === frames.length - 1;
    fill(
      this.#above,
      element("p.who", {}, label),
      element("h2", {}, action === null ? (at ? `After ${counted(at)} step${at > 1 ? "s" : ""}` : "The start") : `Step ${counted(at + 1)}: ${action}`),
      element("p.reason", {}, reason ?? (isLast ? idle : "")),
      frame.bars && section("What each move is worth", bars(frame.bars, action)),
    );
    this.#showPanels(panels);
    const first = Math.max(0, Math.min(at - 12, frames.length - 40));
    const moves = frames.slice(first, first + 40).filter((each) => each.action !== null);
    fill(
      this.#below,
      figures && element("dl", {}, figures.map(([name, text]) => element("div", {}, element("dt", {}, name), element("dd", {}, text)))),
      tree && section("The top of the tree", branches(tree, line.length ? line : [action])),
      line.length > 1 && section("Expected line", element("p", {}, line.join(", "))),
      tables.map(({ title, columns, rows }) => section(title, element("table", {}, row("th", columns), rows.map((each) => row("td", each))))),
      moves.length > 0 && section("Moves", element("p.moves", {}, first > 0 && "… ", moves.map((each) => element(each === frame ? "mark" : "span", {}, each.action)), first + 41 < frames.length && " …")),
    );
  }

  #showPanels(panels) {
    if (panels.length !== this.#boards.length) {
      this.#boards = panels.map(() => ({ board: new Board(), caption: element("figcaption") }));
      fill(this.#panels, this.#boards.map(({ board, caption }) => element("figure", {}, board.element, caption)));
    }
    this.#boards.forEach(({ board, caption }, number) => {
      board.show(panels[number]);
      caption.textContent = panels[number].caption;
    });
  }
}
