// The served page: the gallery, or the game that the address names.
import { addressOf, gameAt } from "./address.js";
import { element, isTaken } from "./dom.js";
import { galleryOf } from "./gallery.js";
import { Game } from "./game.js";
import { Status } from "./status.js";
import { themeButton } from "./theme.js";

const catalog = await (await fetch("/api/worlds")).json();
const status = new Status();
const game = new Game(catalog, status);
const worldName = element("span");
const tagline = element("p.subtitle", {}, "Pick a world. Play it, or hand it to an agent and watch it think.");
const home = element("a", { href: "#" }, element("img", { src: "/page/icon.svg", alt: "" }), "Ponder");
let gallery = null;

function route() {
  const plan = gameAt(location.hash);
  game.isShown = Boolean(plan);
  document.title = plan ? `${plan.world} · Ponder` : "Ponder";
  worldName.textContent = plan?.world ?? "";
  [tagline.hidden, game.setup.element.hidden] = [game.isShown, !game.isShown];
  if (plan?.world !== game.plan?.world) game.viewer.element.hidden = true;
  if (!plan && !gallery) document.body.append((gallery = galleryOf(catalog.worlds)));
  if (gallery) gallery.hidden = game.isShown;
  status.clear();
  game.viewer.timeline.pause();
  if (plan) game.open(plan);
  else game.cancel();
}

game.viewer.element.hidden = true;
document.body.append(element("header", {}, element("h1", {}, home, worldName), tagline, game.setup.element, themeButton()), status.element, game.viewer.element);
addEventListener("hashchange", route);
addEventListener("keydown", (event) => game.isShown && !isTaken(event) && game.press(event.key) && event.preventDefault());
if (catalog.first && !location.href.includes("#")) history.replaceState(null, "", addressOf(catalog.first));
route();
