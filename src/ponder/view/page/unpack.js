// Undoes the packing of view/frames.py. Pictures share the grids that did not change.

class Slot {
  kinds = [""];
  grids = {};
  pieces = [];

  unpack(data) {
    if (!data.size) return data;
    const [rows, columns] = data.size;
    if (data.kinds) this.kinds = [...this.kinds, ...data.kinds];
    if (data.less || data.more) {
      const gone = new Set(data.less);
      this.pieces = [...this.pieces.filter((_, at) => !gone.has(at)), ...(data.more ?? [])];
    }
    const { caption, labels = [], targets = [], rowNames = [], columnNames = [] } = data;
    const [tiles, heat] = ["tiles", "heat"].map((name) => data[name] && this.grid(name, data[name]));
    return { rows, columns, tiles, heat, kinds: this.kinds, pieces: this.pieces, caption, labels, targets, rowNames, columnNames };
  }

  grid(name, { cells, gaps, values }) {
    if (cells !== undefined) this.grids[name] = bytesOf(cells);
    else if (gaps.length) {
      const changed = (this.grids[name] = this.grids[name].slice());
      let at = 0;
      for (const [number, gap] of gaps.entries()) {
        at += gap;
        changed[at] = values[number];
      }
    }
    return this.grids[name];
  }
}

export function bytesOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

// Gives a function that unpacks the frames of one reel, in order.
export function unpacker() {
  const slots = {};
  const pictureOf = (place, data) => data && (slots[place] ??= new Slot()).unpack(data);
  return ({ picture, ...frame }) => ({
    ...frame,
    picture: pictureOf("main", picture),
    truth: pictureOf("truth", picture.truth),
    panels: picture.panels?.map((each, number) => pictureOf(number, each)),
  });
}
