// A saved replay: the viewer, with scenes from the page itself.
import { element, isTaken } from "./dom.js";
import { themeButton } from "./theme.js";
import { bytesOf, unpacker } from "./unpack.js";
import { Viewer } from "./viewer.js";

const packed = new Blob([bytesOf(document.getElementById("replay").textContent)]);
const replay = await new Response(packed.stream().pipeThrough(new DecompressionStream("gzip"))).json();
const viewer = new Viewer();
const sceneList = element("select", { "aria-label": "Scene", hidden: replay.scenes.length < 2, onchange: () => openScene(sceneList.selectedIndex) },
  replay.scenes.map((each) => element("option", {}, each.title)));
const subtitle = element("p.subtitle");

function openScene(number) {
  const { title, tracks } = replay.scenes[number] ?? { title: "There is nothing to show.", tracks: [] };
  sceneList.selectedIndex = number;
  subtitle.textContent = [sceneList.hidden && title, tracks.length === 1 && tracks[0].summary].filter(Boolean).join(" · ");
  viewer.show(tracks.map((track) => ({ ...track, frames: track.frames.map(unpacker()) })));
}

function openByAddress() {
  const number = Number(location.hash.slice(1)) - 1;
  openScene(replay.scenes[number] ? number : 0);
}

document.body.append(element("header", {}, element("h1", {}, replay.title), sceneList, subtitle, themeButton()), viewer.element);
addEventListener("hashchange", openByAddress);
addEventListener("keydown", (event) => !isTaken(event) && viewer.press(event.key) && event.preventDefault());
openByAddress();
