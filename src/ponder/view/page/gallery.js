// The worlds, each with a picture.
import { addressOf } from "./address.js";
import { work } from "./api.js";
import { Board } from "./board.js";
import { element } from "./dom.js";

export function galleryOf(worlds) {
  const boards = worlds.map(() => new Board());
  const cards = worlds.map(({ name, summary }, number) =>
    element("a.card", { href: addressOf({ world: name }) }, boards[number].element, element("h2", {}, name), element("p", {}, summary)));
  document.addEventListener("theme", () => boards.forEach((each) => each.paint()));

  async function drawAll() {
    for (const [number, { name }] of worlds.entries()) {
      const show = ({ truth, picture }) => boards[number].show({ ...(truth ?? picture), rowNames: [], columnNames: [] });
      await work({ do: "preview", world: name }, ({ frame }) => frame && show(frame));
    }
    gallery.dataset.drawn = true;
  }

  const gallery = element("main.gallery", {}, cards);
  drawAll();
  return gallery;
}
