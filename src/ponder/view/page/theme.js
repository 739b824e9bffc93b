// Light and dark. Meaning never rests on red against green: things differ in shape, and in blue against orange.
import { iconButton } from "./dom.js";

const PALETTES = {
  light: {
    paper: "#ffffff", ink: "#1d2330", faint: "#5d6678", line: "#d9d6cc", shade: "#00000022",
    floor: "#f3f0e7", wall: "#465068", farWall: "#99a1b3", brick: "#566180", fog: "#c6ccd8", mist: "#b6bdcc", dead: "#e4dfd0",
    visited: "#fdfcf8", safe: "#cfe6f7", slot: "#23508f", off: "#e8e5dc", on: "#0072b2", route: "#005a94",
    fire: "#c93c00", flame: "#ffc94a", heat: "#f08a00", blue: "#0072b2", sky: "#3a9fd9", orange: "#d55e00",
    gold: "#f2b705", wood: "#d99a45", bark: "#8a5518", teal: "#00866b", purple: "#8a4f9e", hole: "#14171f",
  },
  dark: {
    paper: "#181c25", ink: "#e9ebf0", faint: "#9ba4b6", line: "#39414f", shade: "#00000055",
    floor: "#323947", wall: "#566078", farWall: "#0d1016", brick: "#636e89", fog: "#11141b", mist: "#222734", dead: "#20252f",
    visited: "#454e61", safe: "#1f4666", slot: "#2a5498", off: "#2b313d", on: "#56b4e9", route: "#a9dcfa",
    fire: "#ffab40", flame: "#c93c00", heat: "#b83a5e", blue: "#2f97d8", sky: "#7cc7f0", orange: "#ee7a2b",
    gold: "#f5c431", wood: "#d99a45", bark: "#7a4a14", teal: "#1fae8f", purple: "#b078c6", hole: "#040507",
  },
};
const prefersDark = matchMedia("(prefers-color-scheme: dark)");

export const palette = () => PALETTES[document.documentElement.dataset.theme];

function setTheme(isDark) {
  document.documentElement.dataset.theme = isDark ? "dark" : "light";
  document.dispatchEvent(new Event("theme"));
}

export const themeButton = () => iconButton("theme", "Light or dark", () => setTheme(palette() === PALETTES.light));

prefersDark.addEventListener("change", () => setTheme(prefersDark.matches));
setTheme(prefersDark.matches);
