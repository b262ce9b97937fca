// Charts with a row for each name: heat maps, and values with their intervals.
import {
  BLUE,
  Canvas,
  FAINT,
  INK,
  drawAcross,
  fitted,
  scaleOf,
  widestOf,
  widthOf,
} from "./canvas.js";
import { percent, plain, withInterval } from "./data.js";
import { tipOf } from "./dom.js";

/** @import {Axis} from "./canvas.js" */
/** @import {Estimate, Format} from "./data.js" */

/** What a cell needs for its column to be named, and to hold its figure. */
const [NAMED_WIDTH, FIGURED_WIDTH] = [11, 22];

/** From orange at 0 through near white to blue at 1. @param {number} share */
function heatColour(share) {
  const end = share < 0.5 ? [224, 126, 14] : [23, 84, 158];
  const weight = Math.abs(2 * share - 1) ** 0.9;
  const middle = [246, 246, 244];
  return `rgb(${middle.map((value, i) => Math.round(value + (end[i] - value) * weight))})`;
}

/** @param {Canvas} canvas @param {number} middle @param {number} y */
function drawHeatKey(canvas, middle, y) {
  for (let step = 0; step <= 20; step++) {
    const x = middle - 84 + 8 * step;
    canvas.box([x, y - 4], [x + 8.4, y + 4], { fill: heatColour(step / 20) });
  }
  canvas.text([middle - 90, y], "0%", { anchor: "end", fill: FAINT, "font-size": 11 });
  canvas.text([middle + 90, y], "100%", { fill: FAINT, "font-size": 11 });
}

/**
 * @typedef {{row: number, column: number, value: number, tip: string, marked?: boolean}} HeatCell
 * @param {number} span the picture's width
 * @param {{rows: string[], columns: string[], cells: HeatCell[]}} map of shares
 */
export function heatMap(span, { rows, columns, cells }) {
  const room = widestOf(rows, span * 0.3);
  const fitting = (span - room - 14) / (columns.length + 0.7);
  const slant = widestOf(columns, 150);
  const overhang = Math.max(0, slant / 2 - fitting); // of the last column's slanted label
  const least = [FIGURED_WIDTH, NAMED_WIDTH].find((size) => size <= fitting) ?? fitting;
  const width = Math.min(110, Math.max(least, fitting - overhang / (columns.length + 0.7)));
  const height = Math.max(Math.min(width, 13), Math.min(width, 46, 270 / rows.length));
  const named = width >= NAMED_WIDTH;
  const level = widestOf(columns, Infinity) < width - 6;
  const turn = width < 30 ? -60 : -30;
  const top = !named ? 6 : level ? 24 : 18 + slant * Math.sin((-turn * Math.PI) / 180);
  const indent = named ? room + 10 : 0;
  const left = indent + (span - indent - Math.min(110, fitting) * (columns.length + 0.7)) / 2;
  const bottom = top + height * rows.length;
  const canvas = new Canvas({ width: span, height: bottom + 30 });
  const small = { "font-size": Math.min(12, height - 2) };
  (named ? rows : []).forEach((label, row) => {
    const style = { anchor: "end", "data-tip": label, ...small };
    canvas.text([left - 8, top + height * (row + 0.5)], fitted(label, room), style);
  });
  (named ? columns : []).forEach((label, column) => {
    const x = left + width * (column + 0.5) - (level ? 0 : width / 5);
    const fits = level ? width : Math.min(slant, (span - x) / Math.cos((turn * Math.PI) / 180));
    const style = level ? { anchor: "middle" } : { turn };
    canvas.text([x, top - 10], fitted(label, fits), { "data-tip": label, ...small, ...style });
  });
  const gap = named ? 1 : 0;
  for (const { row, column, value, tip, marked } of cells) {
    const [x, y] = [left + width * column, top + height * row];
    const style = { fill: heatColour(value), rx: 3 * gap, "data-tip": tip };
    canvas.box([x + gap, y + gap], [x + width - gap, y + height - gap], style);
    if (width < FIGURED_WIDTH || height < 15) continue;
    const text =
      (width < 46 ? (100 * value).toFixed(0) : percent(value).replace("%", "")) +
      (marked ? "*" : "");
    const ink = { fill: value > 0.83 ? "#fff" : INK, "font-size": width < 34 ? 9.5 : 12 };
    canvas.text([x + width / 2, y + height / 2], text, {
      anchor: "middle",
      "pointer-events": "none",
      ...ink,
    });
  }
  drawHeatKey(canvas, left + (width * columns.length) / 2, bottom + 18);
  return canvas.svg;
}

/**
 * @typedef {{label: string, estimate: Estimate, colour?: string, note?: string}} ForestRow
 * @param {number} span the picture's width
 * @param {{rows: ForestRow[], axis: Axis, format?: Format}} chart
 */
export function forest(span, { rows, axis, format = axis.format ?? plain }) {
  const room = widestOf(
    rows.map((row) => row.label),
    span * 0.48,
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
  rows.forEach(({ label, estimate, colour = BLUE, note }, row) => {
    const y = top + step * (row + 0.5);
    canvas.text([room + 4, y], fitted(label, room), { anchor: "end" });
    if (estimate.value === null) return;
    canvas.text([span - 4 - widthOf(values[row]), y], values[row], { "font-weight": 600 });
    const [low, high] = [estimate.low, estimate.high].map((limit) =>
      scale.at(limit ?? estimate.value),
    );
    canvas.line([low, y], [high, y], { stroke: colour, "stroke-width": 2 });
    for (const x of [low, high])
      canvas.line([x, y - 5], [x, y + 5], { stroke: colour, "stroke-width": 1.5 });
    canvas.marker([scale.at(estimate.value), y], 0, { fill: colour, size: 4 });
    const tip = tipOf(label, withInterval(estimate, format), note);
    const hover = { class: "transient", fill: "transparent", "data-tip": tip };
    canvas.box([0, y - step / 2], [span, y + step / 2], hover);
  });
  return canvas.svg;
}
