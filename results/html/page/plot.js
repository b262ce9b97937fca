// Charts with two axes: points and lines, and histograms.
import { BLUE, COLOURS, Canvas, INK, drawAcross, drawUp, otherLook, scaleOf } from "./canvas.js";
import { counted, figures, grouped, percent, plain, roundPercent, total } from "./data.js";
import { fittedApart, widthOf } from "./labels.js";

/** @import {Axis, Frame, Look, Scale} from "./canvas.js" */
/** @import {Estimate, Histogram} from "./data.js" */

/**
 * @typedef {object} Point
 * @property {Estimate} x
 * @property {Estimate} y
 * @property {string} tip
 * @property {string} [label]
 * @property {Look} [look] if not that of its series
 * @property {string} [line] points of a series that share this are joined, in their order
 *
 * @typedef {object} Series
 * @property {string} label
 * @property {Point[]} points
 * @property {Look} [look] an agent's; any other series gets one by its place
 * @property {boolean} [dodges] it stands a little aside, so that its error bars cover no others
 */

export const MOST_WITH_BARS = 80;
const MOST_WITH_LABELS = 30;

/** A value without an interval. @param {number} value @returns {Estimate} */
export const exact = (value) => ({ value, low: value, high: value });

/** An axis for shares, which never passes 0 or 100%. @param {string} title @returns {Axis} */
export const shareAxis = (title) => ({ title, format: roundPercent, limits: [-0.03, 1.03] });

/** An axis for the first player's score, with the fair band. */
export function fairAxis() {
  const band = { ...figures.design.fair, label: "fair" };
  return { ...shareAxis("First player's score"), band, guide: 0.5, include: [0.42, 0.58] };
}

/**
 * One series for each group, or one for all if there are more groups than colours.
 * @param {Map<string, Point[]>} groups
 * @returns {Series[]}
 */
export function seriesOf(groups) {
  if (groups.size > COLOURS.length) return [{ label: "", points: [...groups.values()].flat() }];
  return [...groups].map(([label, points]) => ({ label, points }));
}

/**
 * Where each entry goes, in rows.
 * @param {{label: string, look: Look}[]} keys
 * @param {number} width
 */
function layOutLegend(keys, width) {
  const indent = width < 420 ? 4 : 60;
  const texts = fittedApart(
    keys.map(({ label }) => label),
    width - indent - 20,
  );
  let [x, y] = [indent, 9];
  return keys.map(({ look }, i) => {
    if (x > indent && x + widthOf(texts[i]) + 14 > width) [x, y] = [indent, y + 18];
    const entry = { x, y, text: texts[i], look };
    x += widthOf(texts[i]) + 32;
    return entry;
  });
}

/**
 * Writes each label beside its point, where it covers no other. A label with no room is left out.
 * @param {Canvas} canvas
 * @param {Frame} frame
 * @param {{x: number, y: number, label?: string}[]} spots
 * @param {number[][][]} curves that labels keep off
 */
function drawLabels(canvas, frame, spots, curves) {
  const along = curves.flatMap((curve) =>
    curve
      .slice(1)
      .flatMap(([x, y], i) =>
        Array.from({ length: 40 }, (_, step) => [
          x + ((curve[i][0] - x) * step) / 40,
          y + ((curve[i][1] - y) * step) / 40,
        ]),
      ),
  );
  const taken = [
    ...spots.map(({ x, y }) => [x - 5, y - 5, x + 5, y + 5]),
    ...along.map(([x, y]) => [x, y, x, y]),
  ];
  const texts = fittedApart(
    spots.map(({ label }) => label ?? ""),
    170,
  );
  for (const [index, { x, y }] of spots.entries()) {
    const text = texts[index];
    if (!text) continue;
    const width = (widthOf(text) * 11) / 12;
    const corners = [-10, 10, 0, -22, 22].flatMap((dy) => [
      [x + 7, y + dy],
      [x - 7 - width, y + dy],
    ]);
    const place = corners
      .map(([left, middle]) => [left, middle - 6, left + width, middle + 6])
      .filter(
        (box) =>
          box[0] > frame.left &&
          box[2] < frame.right &&
          box[1] > frame.top - 10 &&
          box[3] < frame.bottom,
      )
      .find((a) =>
        taken.every((b) => a[2] <= b[0] || a[0] >= b[2] || a[3] <= b[1] || a[1] >= b[3]),
      );
    if (!place) continue;
    taken.push(place);
    canvas.text([place[0], place[1] + 6], text, {
      fill: INK,
      "font-size": 11,
      "pointer-events": "none",
    });
  }
}

/**
 * @param {Canvas} canvas
 * @param {{x: Scale, y: Scale}} scales
 * @param {(Series & {look: Look})[]} series
 * @param {boolean} crowded
 * @returns {{places: number[][], curves: number[][][]}} where each point is, and each line
 */
function drawSeries(canvas, { x, y }, series, crowded) {
  const marks = series.flatMap(({ points, dodges, look }, index) => {
    const shift = dodges ? 3.5 * (index - (series.length - 1) / 2) : 0;
    return points.map((point) => ({
      look,
      ...point,
      index,
      at: [x.at(point.x.value) + shift, y.at(point.y.value)],
    }));
  });
  const joined = marks.filter(({ line }) => line !== undefined);
  const lines = [...grouped(joined, ({ index, line }) => `${index} ${line}`).values()].filter(
    (line) => line.length > 1 && line.length <= MOST_WITH_BARS,
  );
  const curves = lines.map((line) => line.map(({ at }) => at));
  lines.forEach(([{ index }], i) =>
    canvas.curve(curves[i], { stroke: series[index].look.colour, "stroke-width": 2 }),
  );
  for (const mark of crowded ? [] : marks) {
    const [left, middle] = mark.at;
    const bar = { stroke: mark.look.colour, "stroke-width": 1.5, "stroke-opacity": 0.6 };
    if (mark.y.low < mark.y.high)
      canvas.line([left, y.at(mark.y.low)], [left, y.at(mark.y.high)], bar);
    if (mark.x.low < mark.x.high)
      canvas.line([x.at(mark.x.low), middle], [x.at(mark.x.high), middle], bar);
  }
  const crowd = crowded ? { size: marks.length > 1000 ? 2 : 3.2, opacity: 0.7 } : {};
  for (const { at, look, tip } of marks) canvas.marker(at, look, { "data-tip": tip, ...crowd });
  return { places: marks.map(({ at }) => at), curves };
}

/**
 * The legend names the series that have a label, unless `keys` are given for it.
 * @param {number} width
 * @param {{x: Axis, y: Axis, series: Series[], keys?: {label: string, look: Look}[], height?:
 *   number}} chart
 */
export function plot(width, { x, y, series: given, keys, height = 260 }) {
  const series = given.map((one, index) => ({ look: otherLook(index), ...one }));
  const entries = layOutLegend(keys ?? series.filter(({ label }) => label), width);
  const top = (entries.at(-1)?.y ?? -2) + (x.band ? 30 : 18);
  const frame = {
    left: y.bare ? 0 : 60,
    right: width - (y.bare ? 0 : 18),
    top,
    bottom: top + height,
  };
  const canvas = new Canvas({ width, height: frame.bottom + (x.bare ? 4 : 44) });
  const all = series.flatMap(({ points }) => points);
  const crowded = all.length > MOST_WITH_BARS;
  const reach = (/** @type {Estimate} */ { value, low, high }) =>
    crowded ? [value] : [value, low, high];
  const across = scaleOf(
    x,
    all.flatMap((point) => reach(point.x)),
    [frame.left, frame.right],
  );
  const up = scaleOf(
    y,
    all.flatMap((point) => reach(point.y)),
    [frame.bottom, frame.top],
  );
  if (x.bare)
    canvas.box([frame.left, frame.top], [frame.right, frame.bottom], { fill: "#f7f8fa", rx: 8 });
  else drawAcross(canvas, frame, x, across);
  drawUp(canvas, frame, y, up);
  entries.forEach((entry) => {
    canvas.marker([entry.x + 4, entry.y], entry.look);
    canvas.text([entry.x + 14, entry.y], entry.text);
  });
  const { places, curves } = drawSeries(canvas, { x: across, y: up }, series, crowded);
  const spots = places.map(([left, middle], i) => ({ x: left, y: middle, label: all[i].label }));
  if (all.length <= MOST_WITH_LABELS) drawLabels(canvas, frame, spots, curves);
  return canvas.svg;
}

/**
 * @param {number} room across
 * @param {Histogram} histogram
 * @param {string} title of what is counted
 */
export function bars(room, { start, width, counts }, title) {
  const frame = { left: 60, right: room - 18, top: 12, bottom: 262 };
  const canvas = new Canvas({ width: room, height: frame.bottom + 44 });
  const trials = total(counts);
  const end = start + width * counts.length - 0.5;
  const spare = counts.length < 8 ? 2 : 0;
  const x = { title, whole: true, limits: [Math.max(0, start - spare) - 0.5, Infinity] };
  const y = { title: "Share of the trials", format: roundPercent, limits: [0, 1], include: [0] };
  const across = scaleOf(x, [start - 0.5 - spare, end + spare], [frame.left, frame.right]);
  const up = scaleOf(
    y,
    counts.map((count) => count / trials),
    [frame.bottom, frame.top],
  );
  drawUp(canvas, frame, y, up);
  drawAcross(canvas, { ...frame, top: frame.bottom }, x, across);
  counts.forEach((count, bar) => {
    if (!count) return;
    const first = start + bar * width;
    const values = width > 1 ? `${plain(first)} to ${plain(first + width - 1)}` : plain(first);
    const tip = `${title}: ${values}\n${counted(count, "trial")}, ${percent(count / trials)}`;
    const top = Math.min(up.at(count / trials), frame.bottom - 1);
    const [left, right] = [across.at(first - 0.5), across.at(first + width - 0.5)];
    canvas.box([left + 0.6, top], [right - 0.6, frame.bottom], {
      fill: BLUE,
      rx: 1.5,
      "data-tip": tip,
    });
  });
  return canvas.svg;
}
