// Draws any game's board as SVG, from the JSON of board_json.h. A plain script that needs board.css,
// and defines one global:
//
//   const view = new BoardView(holder, board, (site) => ...);
//   view.show(position, { last: move, open: [3, 4] });

/**
 * @typedef {{x: number, y: number, shape: string, aside: boolean, name: string}} BoardSite
 * @typedef {{game: string, players: number, sites: BoardSite[], links: number[][]}} Board
 * @typedef {[site: number, count: number, owner: number, glyph: string]} BoardPiece
 * @typedef {{pieces: BoardPiece[], text?: string, score?: number[]}} BoardPosition
 * @typedef {{text: string, from: number, to: number, swap?: boolean}} BoardMove
 *
 * @typedef {object} BoardMarks
 * @property {BoardMove | null} [last] the move that led here
 * @property {number[]} [open] sites that invite a click, and can be reached by keyboard
 * @property {number} [selected] a site that was picked up
 * @property {boolean} [swapped] the players have swapped colours, so their sides of Hex have too
 */

class BoardView {
  /** SVG units between neighbours. */
  static #UNIT = 100;

  /** Games whose pieces fill their squares. */
  static #TILED = ["myogo", "slide", "tetris", "dots"];

  /** Chess pieces are all drawn solid, and coloured by their owner. @type {Record<string, string>} */
  static #SOLID = { "♙": "♟", "♘": "♞", "♗": "♝", "♖": "♜", "♕": "♛", "♔": "♚" };

  #board;
  #sites;
  #root = document.createElement("div");
  #layer = BoardView.#shape("g");
  /** @type {SVGElement[]} */
  #targets = [];

  /**
   * Replaces what `holder` holds.
   * @param {Element} holder
   * @param {Board} board
   * @param {(site: number) => void} [onSite] called for a click on any site
   */
  constructor(holder, board, onSite) {
    const unit = BoardView.#UNIT;
    this.#board = board;
    this.#sites = board.sites.map((site) => ({ ...site, x: site.x * unit, y: site.y * unit }));
    this.#root.className = "board";
    this.#root.dataset.game = board.game;
    holder.replaceChildren(this.#root);
    if (!board.sites.length) return;
    this.#targets = this.#sites.map((site, index) => this.#target(site, index, onSite));
    const svg = this.#frame();
    svg.append(...this.#furniture(), this.#layer, ...this.#targets);
    this.#root.append(svg);
  }

  /**
   * @param {BoardPosition} position
   * @param {BoardMarks} [marks]
   */
  show(position, marks = {}) {
    if (!this.#sites.length) {
      const text = document.createElement("pre");
      text.textContent = position.text ?? "";
      this.#root.replaceChildren(text);
      return;
    }
    const occupied = new Set(position.pieces.map(([site]) => site));
    /** @type {BoardPiece[]} */
    const emptyPits = this.#sites.flatMap((site, index) =>
      site.shape === "pit" && !occupied.has(index) ? [[index, 0, -1, ""]] : [],
    );
    const largest = Math.max(1, ...position.pieces.map(([, , , glyph]) => BoardView.#size(glyph)));
    this.#layer.replaceChildren(
      ...(this.#board.game === "hex" ? this.#rims(marks.swapped ?? false) : []),
      ...[...position.pieces, ...emptyPits].map((piece) => this.#piece(piece, largest)),
      ...this.#marks(marks, position.pieces),
    );
    const open = new Set(marks.open);
    this.#targets.forEach((target, site) => {
      target.classList.toggle("open", open.has(site));
      if (open.has(site)) target.setAttribute("tabindex", "0");
      else target.removeAttribute("tabindex");
    });
  }

  /**
   * @param {string} name
   * @param {Record<string, string | number>} [attributes]
   * @param {string} [text]
   */
  static #shape(name, attributes = {}, text) {
    const shape = document.createElementNS("http://www.w3.org/2000/svg", name);
    for (const [key, value] of Object.entries(attributes)) shape.setAttribute(key, String(value));
    if (text !== undefined) shape.textContent = text;
    return shape;
  }

  /** The corners of a hexagon, clockwise from the top. @param {BoardSite} site */
  static #corners(site, radius = BoardView.#UNIT / Math.sqrt(3)) {
    return [0, 1, 2, 3, 4, 5].map((corner) => {
      const angle = (corner * Math.PI) / 3;
      return `${site.x + radius * Math.sin(angle)},${site.y - radius * Math.cos(angle)}`;
    });
  }

  /**
   * The area that a site covers, drawn smaller by `inset`.
   * @param {BoardSite} site
   * @param {string} style
   */
  static #outline(site, style, inset = 0) {
    const shape = BoardView.#shape;
    if (site.shape === "hexagon") {
      const points = BoardView.#corners(site, 57.7 - inset).join(" ");
      return shape("polygon", { class: style, points });
    }
    /** @type {Record<string, number[]>} */
    const sizes = {
      across: [76, 30, 15],
      down: [30, 76, 15],
      point: [84, 84, 42],
      pit: [90, 90, 45],
    };
    const [wide, high, rx] = site.name.startsWith("store")
      ? [90, 190, 45]
      : (sizes[site.shape] ?? [100, 100, 2 * inset]);
    const [width, height] = [wide - 2 * inset, high - 2 * inset];
    const corner = { x: site.x - width / 2, y: site.y - height / 2 };
    return shape("rect", { class: style, ...corner, width, height, rx });
  }

  /** @param {BoardSite} site @param {string} style */
  static #edge(site, style) {
    const [dx, dy] = site.shape === "across" ? [50, 0] : [0, 50];
    const ends = { x1: site.x - dx, y1: site.y - dy, x2: site.x + dx, y2: site.y + dy };
    return BoardView.#shape("line", { class: style, ...ends });
  }

  /** @param {BoardSite} site */
  static #isEdge(site) {
    return site.shape === "across" || site.shape === "down";
  }

  #frame() {
    const axes = this.#axes();
    const spots = [...this.#sites, ...axes];
    const margin = this.#sites.some(BoardView.#isEdge) ? 40 : 72;
    /** @param {"x" | "y"} key */
    const span = (key) => {
      const room = (/** @type {object} */ spot) => ("shape" in spot ? margin : 32);
      const low = spots.reduce((least, spot) => Math.min(least, spot[key] - room(spot)), Infinity);
      const high = spots.reduce((most, spot) => Math.max(most, spot[key] + room(spot)), -Infinity);
      return [low, high - low];
    };
    const [[x, width], [y, height]] = [span("x"), span("y")];
    const svg = BoardView.#shape("svg", {
      viewBox: `${x} ${y} ${width} ${height}`,
      width,
      height,
      role: "group",
      "aria-label": `The board of ${this.#board.game}`,
    });
    const size = Math.min(38, 18 + Math.max(width, height) / 80);
    svg.append(
      BoardView.#shape("rect", { class: "ground", x, y, width, height, rx: 20 }),
      ...axes.map((axis) =>
        BoardView.#shape(
          "text",
          { class: "axis", x: axis.x, y: axis.y, "font-size": size },
          axis.text,
        ),
      ),
    );
    return svg;
  }

  /** Letters and numbers around a board whose sites are named a1, b1 and so on, or 1.1, 2.1. */
  #axes() {
    /** @type {Map<string, BoardSite[]>[]} */
    const [files, ranks] = [new Map(), new Map()];
    for (const site of this.#sites) {
      const [, file, rank] = /^([a-z]|\d+(?=\.))\.?(\d+)$/.exec(site.name) ?? [];
      if (!file || site.shape === "pit") return [];
      files.set(file, [...(files.get(file) ?? []), site]);
      ranks.set(rank, [...(ranks.get(rank) ?? []), site]);
    }
    if ([...ranks.values()].some((row) => row.some((site) => site.y !== row[0].y))) return [];
    const hexagons = this.#sites[0].shape === "hexagon";
    const left = Math.min(...this.#sites.map((site) => site.x));
    const bottom = Math.max(...this.#sites.map((site) => site.y));
    const numbered = this.#board.game === "connect4";
    const across = [...files].map(([file, column], index) => {
      const text = numbered ? String(index + 1) : file;
      if (!hexagons) return { x: column[0].x, y: bottom + 78, text };
      const [top, next] = [...column].sort((a, b) => a.y - b.y);
      return { x: top.x + (next && next.x < top.x ? 48 : -48), y: top.y - 83, text };
    });
    const down = [...ranks].map(([text, row]) => {
      const x = hexagons ? Math.max(...row.map((site) => site.x)) + 88 : left - 78;
      return { x, y: row[0].y, text };
    });
    return numbered ? across : [...across, ...down];
  }

  /** All that never changes. */
  #furniture() {
    const shape = BoardView.#shape;
    const edges = this.#sites.filter(BoardView.#isEdge);
    const cells = this.#sites.flatMap((site) => {
      if (BoardView.#isEdge(site)) return [BoardView.#edge(site, "gap")];
      if (site.shape === "point" && this.#board.game === "go" && !this.#isStar(site)) return [];
      if (site.shape === "point")
        return [shape("circle", { class: "dot", cx: site.x, cy: site.y, r: 11 })];
      if (site.aside && edges.length) return [];
      const dark = this.#board.game === "chess" && ((site.x + site.y) / BoardView.#UNIT) % 2 === 1;
      return [BoardView.#outline(site, site.shape === "pit" ? "pit" : dark ? "cell dark" : "cell")];
    });
    const links = this.#board.links.map(([from, to]) => {
      const [a, b] = [this.#sites[from], this.#sites[to]];
      return shape("line", { class: "link", x1: a.x, y1: a.y, x2: b.x, y2: b.y });
    });
    const dots = edges
      .filter((site) => site.shape === "across")
      .flatMap((site) => [site.x - 50, site.x + 50].map((cx) => ({ cx, cy: site.y })))
      .map((centre) => shape("circle", { class: "dot", ...centre, r: 8 }));
    return [...links, ...cells, ...dots];
  }

  /** Whether a point of a Go board is marked. @param {BoardSite} site */
  #isStar(site) {
    const last = Math.round(Math.sqrt(this.#sites.length)) - 1;
    const [x, y] = [site.x, site.y].map((place) => Math.abs(place / BoardView.#UNIT - last / 2));
    const corner = last < 6 ? NaN : last / 2 - (last < 11 ? 2 : 3);
    return [x, y].every((off) => off === 0 || off === corner) && (x === y || last >= 14);
  }

  /** The sides that each player of Hex must join. @param {boolean} swapped */
  #rims(swapped) {
    const size = Math.round(Math.sqrt(this.#sites.length));
    const sides = [
      { colour: 0, start: 0, stride: 1, corners: [5, 0, 1] },
      { colour: 0, start: size * (size - 1), stride: 1, corners: [4, 3, 2] },
      { colour: 1, start: 0, stride: size, corners: [5, 4] },
      { colour: 1, start: size - 1, stride: size, corners: [1, 2] },
    ];
    return sides.map(({ colour, start, stride, corners }) => {
      const points = Array.from({ length: size }, (_, step) => {
        const all = BoardView.#corners(this.#sites[start + step * stride]);
        return corners.map((corner) => all[corner]).join(" ");
      });
      const style = `rim owner${colour ^ Number(swapped)}`;
      return BoardView.#shape("polyline", { class: style, points: points.join(" ") });
    });
  }

  /** Of a disc that is seen from the side, or else 0. @param {string} glyph */
  static #size(glyph) {
    return Number(/^=(\d+)$/.exec(glyph)?.[1] ?? 0);
  }

  /** @param {BoardPiece} piece @param {number} largest the greatest size on the board */
  #piece([index, count, owner, glyph], largest) {
    const shape = BoardView.#shape;
    const site = this.#sites[index];
    const group = shape("g", { class: `piece ${owner < 0 ? "nobody" : `owner${owner % 2}`}` });
    if (owner > 1) {
      group.classList.replace("owner1", "owner0");
      group.style.setProperty("--paint", `var(--agent${owner}, hsl(${owner * 137} 55% 36%))`);
    }
    const bare = owner < 0 && (site.shape === "pit" || glyph === "×");
    if (this.#board.game === "chess" && glyph) {
      const figure = `${BoardView.#SOLID[glyph] ?? glyph}\uFE0E`; // as text, never as an emoji
      group.append(shape("text", { class: "figure", x: site.x, y: site.y }, figure));
      return group;
    }
    if (BoardView.#size(glyph)) {
      const width = 22 + (72 * BoardView.#size(glyph)) / largest;
      const bar = { x: site.x - width / 2, y: site.y - 22, width, height: 44, rx: 14 };
      const label = { class: "glyph", x: site.x, y: site.y, "font-size": 28 };
      group.append(shape("rect", { class: "stone", ...bar }), shape("text", label, glyph.slice(1)));
      return group;
    }
    const r = this.#board.game === "go" ? 47 : 38;
    if (BoardView.#isEdge(site)) group.append(BoardView.#edge(site, "drawn"));
    else if (site.shape === "square" && BoardView.#TILED.includes(this.#board.game))
      group.append(BoardView.#outline(site, "stone", this.#board.game === "dots" ? 11 : 5));
    else if (!bare) group.append(shape("circle", { class: "stone", cx: site.x, cy: site.y, r }));
    const text = glyph || (site.shape === "pit" || count > 1 ? String(count) : "");
    if (text) {
      const size = text.length > 2 ? 30 : /^\d+$/.test(text) ? 42 : 54;
      const style = count === 0 ? "axis" : bare ? "" : "glyph";
      group.append(shape("text", { class: style, x: site.x, y: site.y, "font-size": size }, text));
    }
    return group;
  }

  /** @param {BoardMarks} marks @param {BoardPiece[]} pieces */
  #marks({ last, open = [], selected = -1 }, pieces) {
    const outline = BoardView.#outline;
    const [from, to, picked] = [last?.from ?? -1, last?.to ?? -1, selected].map(
      (i) => this.#sites[i],
    );
    // Nearly all of a Go board is open, and dots would hide its lines.
    const hints = (this.#board.game === "go" ? [] : open).map((index) => {
      const { x, y, shape } = this.#sites[index];
      const hasText = pieces.some(([site, , , glyph]) => site === index && glyph);
      return BoardView.#shape("circle", {
        class: "hint",
        cx: x,
        cy: y + (shape === "pit" || hasText ? 32 : 0),
        r: 9,
      });
    });
    return [
      ...(from ? [outline(from, "origin", 8)] : []),
      ...(to ? [BoardView.#isEdge(to) ? BoardView.#edge(to, "last") : outline(to, "last", 2)] : []),
      ...(picked ? [outline(picked, "selected", 2)] : []),
      ...hints,
    ];
  }

  /**
   * @param {BoardSite} site
   * @param {number} index
   * @param {(site: number) => void} [onSite]
   */
  #target(site, index, onSite) {
    const target = BoardView.#outline(site, "target");
    target.dataset.site = site.name;
    target.append(BoardView.#shape("title", {}, site.name));
    if (site.aside) target.style.pointerEvents = "none";
    if (!onSite) return target;
    target.setAttribute("role", "button");
    target.addEventListener("click", () => onSite(index));
    target.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      onSite(index);
    });
    return target;
  }
}

Object.assign(globalThis, { BoardView });
