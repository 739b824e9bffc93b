// The line that tells of errors, hints and long work.
import { button, element, fill, iconButton } from "./dom.js";

const QUIET_MS = 250;

export class Status {
  #text = element("span");
  #cancel = button("Cancel", null, { title: "Esc", hidden: true });
  #close = iconButton("close", "Dismiss", () => this.clear());
  #timer = 0;

  element = element("div.status", { role: "status", hidden: true }, this.#text, this.#cancel, this.#close);

  say(text, kind = "note") {
    clearTimeout(this.#timer);
    fill(this.#text, text);
    Object.assign(this.element, { hidden: !text, className: `status ${kind}` });
    [this.#cancel.hidden, this.#close.hidden] = [kind !== "busy", kind === "busy"];
  }

  clear() {
    this.say("");
  }

  // Quick work shows nothing. `describe` is asked again and again.
  busy(describe, onCancel) {
    const started = performance.now();
    this.clear();
    this.#cancel.onclick = onCancel;
    const tick = () => {
      this.say(`${describe()} (${((performance.now() - started) / 1000).toFixed(1)} s)`, "busy");
      this.#timer = setTimeout(tick, 100);
    };
    this.#timer = setTimeout(tick, QUIET_MS);
  }
}
