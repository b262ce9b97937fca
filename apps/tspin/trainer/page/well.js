// A field with its colours, and how it is drawn. (0, 0) is the bottom left.

import { make } from "./common.js";

/** @typedef {import("./common.js").Cell} Cell */
/** @typedef {import("./common.js").Shape} Shape */

export const WIDTH = 10;
const VISIBLE_ROWS = 20;
const ALL_ROWS = 40;

/** Canvas pixels to a cell; style sheets scale the canvas down. */
const SIZE = 80;

/** @type {Record<string, string>} */
const COLOURS = {
  I: "#45c8e8",
  O: "#f2cf4a",
  T: "#b57bf5",
  L: "#f59a45",
  J: "#5b86f5",
  S: "#5fd070",
  Z: "#f2626e",
  "#": "#5d667c",
};

/** @param {HTMLCanvasElement} canvas */
function penOf(canvas) {
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {Cell} corner In cells, from the top left.
 * @param {string} piece
 * @param {boolean} isGhost
 */
function drawBlock(pen, [left, top], piece, isGhost = false) {
  const inset = isGhost ? 6 : 2;
  pen.beginPath();
  pen.roundRect(left * SIZE + inset, top * SIZE + inset, SIZE - 2 * inset, SIZE - 2 * inset, 9);
  pen.fillStyle = COLOURS[piece] + (isGhost ? "28" : "");
  pen.fill();
  if (isGhost) {
    pen.strokeStyle = COLOURS[piece];
    pen.lineWidth = 4;
    pen.stroke();
  } else {
    pen.fillStyle = "#ffffff26";
    pen.fillRect(left * SIZE + 10, top * SIZE + 8, SIZE - 20, 9);
  }
}

/**
 * A piece on its own, as in a queue.
 * @param {import("./common.js").Pieces} pieces
 * @param {string} piece
 */
export function piecePicture(pieces, piece) {
  const canvas = /** @type {HTMLCanvasElement} */ (make("canvas.piece"));
  Object.assign(canvas, { width: 4 * SIZE, height: 2 * SIZE, role: "img", ariaLabel: piece });
  const { cells } = pieces[piece][0];
  /** @param {number} axis */
  const middle = (axis) => {
    const values = cells.map((cell) => cell[axis]);
    return (Math.min(...values) + Math.max(...values)) / 2;
  };
  for (const [x, y] of cells)
    drawBlock(penOf(canvas), [1.5 + x - middle(0), 0.5 - y + middle(1)], piece);
  return canvas;
}

export class Well {
  /** @param {number} shown How many rows are drawn. */
  constructor(shown) {
    this.canvas = /** @type {HTMLCanvasElement} */ (make("canvas.well"));
    Object.assign(this.canvas, { role: "img", ariaLabel: "The field" });
    this.shown = shown;
    /** @type {string[][]} From the bottom; "." is empty. */
    this.rows = [];
    /** @type {{cell: Cell, text: string}[]} */
    this.labels = [];
  }

  /** @param {string[]} field Rows from the top. */
  load(field) {
    this.rows = field.map((row) => [...row]).reverse();
    this.labels = [];
  }

  /** @param {Cell[]} cells */
  fits(cells) {
    return cells.every(
      ([x, y]) =>
        x >= 0 && x < WIDTH && y >= 0 && y < ALL_ROWS && (this.rows[y]?.[x] ?? ".") === ".",
    );
  }

  /**
   * @param {Shape} shape
   * @param {string} label
   */
  add({ piece, cells }, label = "") {
    for (const [x, y] of cells) {
      while (this.rows.length <= y) this.rows.push(Array(WIDTH).fill("."));
      this.rows[y][x] = piece;
    }
    if (label) this.labels.push({ cell: cells[0], text: label });
  }

  clearFullRows() {
    this.rows = this.rows.filter((row) => row.includes("."));
  }

  /** @param {number} hole */
  raise(hole) {
    this.rows.unshift(Array.from({ length: WIDTH }, (_, x) => (x === hole ? "." : "#")));
  }

  /**
   * The place of a pointer in cells, with whole numbers at their centres.
   * @param {MouseEvent} event
   * @returns {Cell}
   */
  locate(event) {
    const box = this.canvas.getBoundingClientRect();
    const size = box.width / WIDTH;
    return [(event.clientX - box.left) / size - 0.5, (box.bottom - event.clientY) / size - 0.5];
  }

  /** @param {CanvasRenderingContext2D} pen */
  drawGround(pen) {
    pen.fillStyle = "#0a0c12";
    pen.fillRect(0, 0, WIDTH * SIZE, this.shown * SIZE);
    pen.fillStyle = "#1b2030";
    for (let x = 1; x < WIDTH; x++) pen.fillRect(x * SIZE - 1, 0, 2, this.shown * SIZE);
    for (let y = 1; y < this.shown; y++) pen.fillRect(0, y * SIZE - 1, WIDTH * SIZE, 2);
    pen.fillStyle = "#ff7b8466";
    if (this.shown > VISIBLE_ROWS)
      pen.fillRect(0, (this.shown - VISIBLE_ROWS) * SIZE - 2, WIDTH * SIZE, 4);
  }

  /** @param {{piece?: Shape, ghost?: Shape}} moving */
  draw({ piece, ghost } = {}) {
    if (this.canvas.height !== this.shown * SIZE) {
      Object.assign(this.canvas, { width: WIDTH * SIZE, height: this.shown * SIZE });
      this.canvas.style.setProperty("--rows", `${this.shown}`);
    }
    const pen = penOf(this.canvas);
    const top = this.shown - 1;
    this.drawGround(pen);
    this.rows.forEach((row, y) => {
      row.forEach((cell, x) => cell !== "." && drawBlock(pen, [x, top - y], cell));
      pen.fillStyle = "#ffffff38";
      if (!row.includes(".")) pen.fillRect(0, (top - y) * SIZE, WIDTH * SIZE, SIZE);
    });
    ghost?.cells.forEach(([x, y]) => drawBlock(pen, [x, top - y], ghost.piece, true));
    piece?.cells.forEach(([x, y]) => drawBlock(pen, [x, top - y], piece.piece));
    pen.font = `bold ${0.6 * SIZE}px system-ui, sans-serif`;
    Object.assign(pen, { fillStyle: "#11141c", textAlign: "center", textBaseline: "middle" });
    for (const { cell, text } of this.labels)
      pen.fillText(text, (cell[0] + 0.5) * SIZE, (top - cell[1] + 0.56) * SIZE);
  }
}
