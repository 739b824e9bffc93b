// A game as the part of the page's address after "#", so that the address reproduces it.

const TEXTS = ["world", "seed", "map", "opponent"];
const NUMBERS = ["trial", "seat"];
const LONGEST_FILE = 20000; // in Base64
const MOST_MOVES = 20000;

export function gameAt(hash) {
  const found = new URLSearchParams(hash.replace(/^#/, ""));
  if (!found.has("world")) return null;
  const game = { settings: {}, moves: found.get("moves")?.split(".").map(Number) ?? [] };
  for (const [key, value] of found) {
    if (TEXTS.includes(key)) game[key] = value;
    if (NUMBERS.includes(key)) game[key] = Number(value);
    if (key.startsWith("set.")) game.settings[key.slice(4)] = value;
  }
  if (found.has("file")) game.file = { name: found.get("file"), data: found.get("data") };
  return game;
}

export function addressOf(game) {
  const pairs = [...TEXTS, ...NUMBERS].filter((key) => game[key]).map((key) => [key, game[key]]);
  pairs.push(...Object.entries(game.settings ?? {}).map(([name, value]) => [`set.${name}`, value]));
  if (game.file) pairs.push(["file", game.file.name]);
  if (game.file?.data.length <= LONGEST_FILE) pairs.push(["data", game.file.data]);
  if (game.moves?.length && game.moves.length <= MOST_MOVES) pairs.push(["moves", game.moves.join(".")]);
  return `#${new URLSearchParams(pairs)}`;
}
