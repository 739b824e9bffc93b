// Builds elements. Strings become text nodes, and nothing in the page is ever parsed as HTML.

export function element(tag, properties = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const made = document.createElement(name);
  made.classList.add(...classes);
  for (const [key, value] of Object.entries(properties)) {
    if (key.includes("-") || key === "role") made.setAttribute(key, value);
    else made[key] = value;
  }
  return fill(made, ...children);
}

export function fill(parent, ...children) {
  parent.replaceChildren(...children.flat().filter((child) => child || child === 0));
  return parent;
}

export const button = (text, onclick, properties = {}) => element("button", { type: "button", onclick, ...properties }, text);

const ICONS = {
  first: "M6 5v14M19 5l-9 7 9 7z",
  back: "M15 5l-7 7 7 7",
  play: "M7 4.5l12 7.5-12 7.5z",
  pause: "M8 5v14M16 5v14",
  next: "M9 5l7 7-7 7",
  last: "M18 5v14M5 5l9 7-9 7z",
  theme: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zv18M12 8h5M12 12h8M12 16h5",
  close: "M6 6l12 12M18 6L6 18",
};

export function icon(name) {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.appendChild(document.createElementNS(svg.namespaceURI, "path")).setAttribute("d", ICONS[name]);
  return svg;
}

export function iconButton(name, title, onclick) {
  return element("button.icon", { type: "button", title, "aria-label": title, onclick }, icon(name));
}

// Whether a key press belongs to the browser, or to the control that has the focus.
export function isTaken(event) {
  const { target, key } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return true;
  if (target.closest?.("dialog, select, textarea, input:not([type=range], [type=checkbox])")) return true;
  if (target.matches?.("[type=range]") && /^(Arrow|Home|End|Page)/.test(key)) return true;
  return (key === " " || key === "Enter") && Boolean(target.closest?.("button, a, summary, [type=checkbox]"));
}
