// An SVG picture and its scales. All styling is in attributes, so a saved chart stands alone.
import { plain } from "./data.js";
import { FONT, fitted, widthOf } from "./labels.js";

/** @import {Format} from "./data.js" */

export const INK = "#1f2630";
export const FAINT = "#66707e";
export const GRID = "#e6e9ee";
export const BLUE = "#1f5fa8";
export const ORANGE = "#e08a12";
export const GREEN = "#009e73";
export const RED = "#c2410c";

/** After Okabe and Ito. Each also has a marker of its own, so none rests on colour alone. */
export const COLOURS = [BLUE, ORANGE, GREEN, "#cc79a7", "#56b4e9", RED, "#3b4250", "#b8a900"];
const MARKERS = [
  "M-1 0a1 1 0 1 0 2 0a1 1 0 1 0-2 0",
  "M-.9-.9h1.8v1.8h-1.8z",
  "M0-1.25L1.2.9h-2.4z",
  "M0-1.3L1.3 0L0 1.3L-1.3 0z",
  "M0 1.25L1.2-.9h-2.4z",
  "M-.4-1.2h.8v.8h.8v.8h-.8v.8h-.8v-.8h-.8v-.8h.8z",
  "M1.25 0L-.9 1.2v-2.4z",
  "M-1.25 0L.9 1.2v-2.4z",
];

/** @typedef {{colour: string, shape: number, hollow?: boolean}} Look */

/** Past the palette, hues go round by the golden angle. @param {number} index */
function colourAt(index) {
  if (index < COLOURS.length) return COLOURS[index];
  const middle = [100, 135, 80][index % 3];
  const channel = (/** @type {number} */ offset) =>
    Math.round(middle + 75 * Math.cos(((index * 137.508 + offset) * Math.PI) / 180));
  return `rgb(${[0, 120, 240].map(channel)})`;
}

/** The same in every chart, whatever is filtered out. @param {number} agent @returns {Look} */
export const agentLook = (agent) => ({ colour: colourAt(agent), shape: agent % MARKERS.length });

/** Of a series that is no agent, and so is hollow. @param {number} index @returns {Look} */
export const otherLook = (index) => ({ ...agentLook(index), hollow: true });

/** @typedef {Record<string, string | number | undefined>} Attributes */

export class Canvas {
  svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  /** @type {Element} */
  #parent = this.svg;

  /** @param {{width: number, height: number}} size */
  constructor({ width, height }) {
    const font = { "font-family": FONT, "font-size": 12 };
    Canvas.#set(this.svg, {
      viewBox: `0 0 ${width} ${height}`,
      width,
      height,
      role: "img",
      ...font,
    });
    this.add("rect", { width, height, fill: "#fff" });
  }

  /** @param {Element} shape @param {Attributes} attributes */
  static #set(shape, attributes) {
    for (const [key, value] of Object.entries(attributes)) {
      const text = typeof value === "number" ? String(Math.round(value * 100) / 100) : value;
      if (text !== undefined) shape.setAttribute(key, text);
    }
  }

  /** @param {string} name @param {Attributes} attributes */
  add(name, attributes) {
    const shape = document.createElementNS("http://www.w3.org/2000/svg", name);
    Canvas.#set(shape, attributes);
    return this.#parent.appendChild(shape);
  }

  /**
   * What `draw` adds stays in view while the chart scrolls along that axis.
   * @param {"x" | "y" | "xy"} axis
   * @param {() => void} draw
   */
  pinned(axis, draw) {
    this.#parent = this.add("g", { "data-pin": axis });
    draw();
    this.#parent = this.svg;
  }

  /**
   * Centred on `y`.
   * @param {number[]} at
   * @param {string} text
   * @param {Attributes & {anchor?: string, turn?: number}} [style]
   */
  text([x, y], text, { anchor, turn, ...style } = {}) {
    const transform = turn ? `rotate(${turn} ${x} ${y})` : undefined;
    const place = { x, y: y + 4, "text-anchor": anchor, transform };
    this.add("text", { ...place, fill: INK, ...style }).textContent = text;
  }

  /** @param {number[]} from @param {number[]} to @param {Attributes} [style] */
  line([x1, y1], [x2, y2], style = {}) {
    return this.add("line", { x1, y1, x2, y2, stroke: GRID, ...style });
  }

  /** @param {number[]} corner @param {number[]} opposite @param {Attributes} style */
  box([x1, y1], [x2, y2], style) {
    const size = { width: Math.abs(x2 - x1), height: Math.abs(y2 - y1) };
    return this.add("rect", { x: Math.min(x1, x2), y: Math.min(y1, y2), ...size, ...style });
  }

  /** @param {number[][]} points @param {Attributes} style */
  curve(points, style) {
    const text = points.map((point) => point.map((value) => value.toFixed(1))).join(" ");
    this.add("polyline", { points: text, fill: "none", "stroke-linejoin": "round", ...style });
  }

  /** @param {number[]} at @param {Look} look @param {Attributes & {size?: number}} [style] */
  marker([x, y], { colour, shape, hollow }, { size = 4.5, ...style } = {}) {
    const transform = `translate(${x.toFixed(1)} ${y.toFixed(1)}) scale(${size})`;
    const paint = hollow
      ? { fill: "#fff", stroke: colour, "stroke-width": 0.42 }
      : { fill: colour, stroke: "#fff", "stroke-width": 0.18 };
    this.add("path", { d: MARKERS[shape], transform, ...paint, ...style });
  }
}

/**
 * @typedef {object} Axis
 * @property {string} [title]
 * @property {Format} [format]
 * @property {boolean} [log]
 * @property {boolean} [whole] ticks fall on whole numbers
 * @property {boolean} [bare] it has no units, so no ticks
 * @property {number[]} [include] values that it must reach
 * @property {number[]} [limits] that it may not pass
 * @property {[number, string][]} [ticks]
 * @property {number} [guide] a value to mark with a dashed line
 * @property {{low: number, high: number, label: string}} [band]
 */

/** @param {number} low @param {number} high @param {Axis} axis @returns {number[]} */
function roundValues(low, high, axis) {
  if (axis.log && high - low < 0.25) return roundValues(10 ** low, 10 ** high, {});
  if (axis.log) {
    const multiples =
      high - low < 0.7 ? [1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8] : high - low < 2.5 ? [1, 2, 5] : [1];
    const powers = Array.from({ length: Math.ceil(high - low) + 2 }, (_, i) => Math.floor(low) + i);
    return powers.flatMap((power) => multiples.map((multiple) => multiple * 10 ** power));
  }
  const power = 10 ** Math.floor(Math.log10((high - low) / 7));
  const round = [1, 2, 5, 10]
    .map((multiple) => multiple * power)
    .find((size) => size >= (high - low) / 7);
  const step = Math.max(round ?? power, axis.whole ? 1 : 0);
  return Array.from({ length: 9 }, (_, i) => (Math.ceil(low / step - 1e-9) + i) * step);
}

/**
 * Places values between two coordinates, with a little room at each end.
 * @param {Axis} axis
 * @param {(number | null | undefined)[]} values
 * @param {number[]} range
 */
export function scaleOf(axis, values, [from, to]) {
  const warp = axis.log ? Math.log10 : Number;
  let [low, high] = [Infinity, -Infinity];
  for (const value of [
    ...values,
    ...(axis.include ?? []),
    axis.guide,
    axis.band?.low,
    axis.band?.high,
  ]) {
    if (typeof value !== "number" || !Number.isFinite(warp(value))) continue;
    [low, high] = [Math.min(low, warp(value)), Math.max(high, warp(value))];
  }
  if (low > high) [low, high] = [0, 1];
  const room = (high - low) * 0.07 || Math.abs(high) * 0.2 || 1;
  const [least, most] = axis.limits ?? [-Infinity, Infinity];
  [low, high] = [Math.max(least, low - room), Math.min(most, high + room)];
  const at = (/** @type {number} */ value) => {
    const share = (warp(value) - low) / (high - low);
    return from + Math.max(0, Math.min(1, share)) * (to - from);
  };
  /** @type {[number, string][]} */
  const ticks =
    axis.ticks ??
    roundValues(low, high, axis).map((value) => [value, (axis.format ?? plain)(value)]);
  const inside = ticks.filter(([value]) => warp(value) >= low - 1e-9 && warp(value) <= high + 1e-9);
  return { at, ticks: axis.bare ? [] : inside };
}

/** @typedef {ReturnType<typeof scaleOf>} Scale */
/** @typedef {{left: number, right: number, top: number, bottom: number}} Frame */

const DASHED = { stroke: FAINT, "stroke-dasharray": "4 3" };

/**
 * Its band, grid, ticks and title.
 * @param {Canvas} canvas
 * @param {Frame} frame
 * @param {Axis} axis
 * @param {Scale} scale
 */
export function drawAcross(canvas, { left, right, top, bottom }, axis, { at, ticks }) {
  if (axis.band) {
    const [low, high] = [at(axis.band.low), at(axis.band.high)];
    canvas.box([low, top], [high, bottom], { fill: ORANGE, "fill-opacity": 0.14 });
    const middle = Math.min((low + high) / 2, right - widthOf(axis.band.label) / 2);
    canvas.text([middle, top - 8], axis.band.label, {
      anchor: "middle",
      fill: "#9a5b00",
      "font-size": 11,
    });
  }
  let taken = -Infinity;
  for (const [value, text] of ticks) {
    const [x, half] = [at(value), widthOf(text) / 2];
    if (x - half < taken) continue;
    taken = x + half + 8;
    canvas.line([x, top], [x, bottom]);
    canvas.text([x, bottom + 13], text, { anchor: "middle", fill: FAINT });
  }
  canvas.line([left, bottom], [right, bottom], { stroke: "#aab1bc" });
  if (axis.guide !== undefined)
    canvas.line([at(axis.guide), top], [at(axis.guide), bottom], DASHED);
  const width = canvas.svg.viewBox.baseVal.width;
  const title = fitted(axis.title ?? "", width - 8);
  const centre = Math.min((left + right) / 2, width - 4 - widthOf(title) / 2);
  canvas.text([centre, bottom + 34], title, { anchor: "middle" });
}

/** Likewise. @param {Canvas} canvas @param {Frame} frame @param {Axis} axis @param {Scale} scale */
export function drawUp(canvas, { left, right, top, bottom }, axis, { at, ticks }) {
  if (axis.band) {
    const [low, high] = [at(axis.band.low), at(axis.band.high)];
    canvas.box([left, low], [right, high], { fill: GREEN, "fill-opacity": 0.11 });
    const style = { anchor: "middle", turn: 90, fill: "#00694d", "font-size": 11 };
    canvas.text([right + 9, (low + high) / 2], axis.band.label, style);
  }
  for (const [value, text] of ticks) {
    canvas.line([left, at(value)], [right, at(value)]);
    canvas.text([left - 7, at(value)], text, { anchor: "end", fill: FAINT });
  }
  if (axis.guide !== undefined)
    canvas.line([left, at(axis.guide)], [right, at(axis.guide)], DASHED);
  canvas.text([9, (top + bottom) / 2], axis.title ?? "", { anchor: "middle", turn: -90 });
}
