// Charts with a row for each name: heat maps, and values with their intervals.
import { BLUE, Canvas, FAINT, INK, drawAcross, scaleOf } from "./canvas.js";
import { percent, plain, withInterval } from "./data.js";
import { tipOf } from "./dom.js";
import { fittedApart, widestOf, widthOf } from "./labels.js";

/** @import {Axis, Look} from "./canvas.js" */
/** @import {Estimate, Format} from "./data.js" */

/** The least width of a cell, which holds a star, and the least that holds its figure too. */
const [LEAST_WIDTH, FIGURED_WIDTH] = [15, 25];

/** From orange at 0 through near white to blue at 1. @param {number} share */
export function heatColour(share) {
  const end = share < 0.5 ? [224, 126, 14] : [23, 84, 158];
  const weight = Math.abs(2 * share - 1) ** 0.9;
  const middle = [246, 246, 244];
  return `rgb(${middle.map((value, i) => Math.round(value + (end[i] - value) * weight))})`;
}

/** @typedef {{colourAt: (share: number) => string, low: string, high: string}} ColourKey */

/** @param {Canvas} canvas @param {number[]} middle @param {ColourKey} key */
export function drawColourKey(canvas, [middle, y], { colourAt, low, high }) {
  for (let step = 0; step <= 20; step++) {
    const x = middle - 84 + 8 * step;
    canvas.box([x, y - 4], [x + 8.4, y + 4], { fill: colourAt(step / 20) });
  }
  canvas.text([middle - 90, y], low, { anchor: "end", fill: FAINT, "font-size": 11 });
  canvas.text([middle + 90, y], high, { fill: FAINT, "font-size": 11 });
}

/**
 * @typedef {{row: number, column: number, value: number, tip: string, marked?: boolean}} HeatCell
 */

/**
 * @param {Canvas} canvas
 * @param {HeatCell} cell
 * @param {{x: number, y: number, width: number, height: number}} place
 */
function drawCell(canvas, { value, tip, marked }, { x, y, width, height }) {
  const style = { fill: heatColour(value), rx: 3, "data-tip": tip };
  canvas.box([x + 1, y + 1], [x + width - 1, y + height - 1], style);
  const figure = width < 46 ? (100 * value).toFixed(0) : percent(value).replace("%", "");
  const bare = width < FIGURED_WIDTH;
  if (bare && !marked) return;
  canvas.text(
    [x + width / 2, y + height / 2 + (bare ? 3 : 0)],
    (bare ? "" : figure) + (marked ? "*" : ""),
    {
      anchor: "middle",
      "pointer-events": "none",
      fill: value > 0.83 ? "#fff" : INK,
      "font-size": bare ? 14 : width < 34 ? 10.5 : 12,
    },
  );
}

/**
 * Grows past `span` rather than drop a name or a star.
 * @param {number} span the picture's width
 * @param {{rows: string[], looks: Look[], columns: string[], cells: HeatCell[]}} map of shares
 */
export function heatMap(span, { rows, looks, columns, cells }) {
  const room = widestOf(rows, Math.max(120, span * 0.3));
  const indent = room + 24;
  const slant = widestOf(columns, 150);
  const share = (/** @type {number} */ overhang) => (span - indent - overhang - 4) / columns.length;
  const level = widestOf(columns, Infinity) < Math.min(110, share(0)) - 6;
  const turn = level ? 0 : share(slant * 0.7) >= 34 ? -35 : -90;
  const overhang = turn === -35 ? slant * 0.7 : 0; // of the last column's slanted label
  const width = Math.max(LEAST_WIDTH, Math.min(110, share(overhang)));
  const height = Math.max(Math.min(width, 18), Math.min(width, 46, 270 / rows.length));
  const top = 22 + slant * Math.sin((-turn * Math.PI) / 180);
  const needed = indent + width * columns.length + overhang + 4;
  const left = indent + Math.max(0, span - needed) / 2;
  const [right, bottom] = [Math.max(span, Math.floor(needed)), top + height * rows.length];
  const canvas = new Canvas({ width: right, height: bottom + 30 });
  for (const cell of cells)
    drawCell(canvas, cell, {
      x: left + width * cell.column,
      y: top + height * cell.row,
      width,
      height,
    });
  canvas.pinned("y", () => {
    canvas.box([0, 0], [right, top], { fill: "#fff" });
    fittedApart(columns, slant).forEach((text, column) => {
      const style = { "data-tip": columns[column], turn, anchor: level ? "middle" : undefined };
      canvas.text([left + width * (column + 0.5), top - (level ? 10 : 7)], text, style);
    });
  });
  canvas.pinned("x", () => {
    canvas.box([0, top], [left, bottom], { fill: "#fff" });
    fittedApart(rows, room).forEach((text, row) => {
      const y = top + height * (row + 0.5);
      canvas.text([left - 20, y], text, { anchor: "end", "data-tip": rows[row] });
      canvas.marker([left - 10, y], looks[row]);
    });
    const middle = Math.min(left + (width * columns.length) / 2, span - 125);
    drawColourKey(canvas, [middle, bottom + 18], { colourAt: heatColour, low: "0%", high: "100%" });
  });
  if (!turn || turn === -90)
    canvas.pinned("xy", () => canvas.box([0, 0], [left, top], { fill: "#fff" }));
  return canvas.svg;
}

/**
 * @typedef {{label: string, estimate: Estimate, look?: Look, note?: string}} ForestRow
 * @param {number} span the picture's width
 * @param {{rows: ForestRow[], axis: Axis, format?: Format}} chart
 */
export function forest(span, { rows, axis, format = axis.format ?? plain }) {
  const room = widestOf(
    rows.map((row) => row.label),
    span * (span < 420 ? 0.4 : 0.48),
  );
  const values = rows.map(({ estimate }) =>
    estimate.value === null ? "" : format(estimate.value),
  );
  const step = Math.max(18, Math.min(48, 290 / rows.length));
  const top = axis.band ? 20 : 6;
  const right = span - widestOf(values, 90) - 16;
  const frame = { left: room + 14, right, top, bottom: top + step * rows.length };
  const canvas = new Canvas({ width: span, height: frame.bottom + 44 });
  const reach = rows.flatMap(({ estimate }) => [estimate.value, estimate.low, estimate.high]);
  const scale = scaleOf(axis, reach, [frame.left, frame.right]);
  drawAcross(canvas, frame, axis, scale);
  const texts = fittedApart(
    rows.map((row) => row.label),
    room,
  );
  rows.forEach(
    ({ label, estimate, look = { colour: BLUE, shape: 0, hollow: true }, note }, row) => {
      const { colour } = look;
      const y = top + step * (row + 0.5);
      canvas.text([room + 4, y], texts[row], { anchor: "end" });
      if (estimate.value === null) return;
      canvas.text([span - 4 - widthOf(values[row]), y], values[row], { "font-weight": 600 });
      const [low, high] = [estimate.low, estimate.high].map((limit) =>
        scale.at(limit ?? estimate.value),
      );
      canvas.line([low, y], [high, y], { stroke: colour, "stroke-width": 2 });
      for (const x of [low, high])
        canvas.line([x, y - 5], [x, y + 5], { stroke: colour, "stroke-width": 1.5 });
      canvas.marker([scale.at(estimate.value), y], look);
      const tip = tipOf(label, withInterval(estimate, format), note);
      const hover = { class: "transient", fill: "transparent", "data-tip": tip };
      canvas.box([0, y - step / 2], [span, y + step / 2], hover);
    },
  );
  return canvas.svg;
}
