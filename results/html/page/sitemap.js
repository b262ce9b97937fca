// A board whose sites, or the moves between them, are coloured by a figure.
import { Canvas, FAINT, INK } from "./canvas.js";
import { drawColourKey } from "./grids.js";

/** @import {Attributes} from "./canvas.js" */
/** @import {ColourKey} from "./grids.js" */

/**
 * @typedef {object} SiteMark
 * @property {number} site
 * @property {number} [from] the site that a move leaves: it is then drawn as an arrow
 * @property {string} colour
 * @property {boolean} dark its text must be white
 * @property {string} text
 * @property {string} tip
 */

/**
 * @param {Canvas} canvas
 * @param {string} shape
 * @param {number[]} at
 * @param {number} unit between neighbours
 * @param {Attributes} style
 */
function drawSite(canvas, shape, [x, y], unit, style) {
  if (shape === "hexagon") {
    const corners = [0, 1, 2, 3, 4, 5].map((corner) => {
      const [angle, radius] = [(corner * Math.PI) / 3, unit / Math.sqrt(3)];
      return [x + radius * Math.sin(angle), y - radius * Math.cos(angle)].map((v) => v.toFixed(1));
    });
    return canvas.add("polygon", { points: corners.join(" "), ...style });
  }
  /** @type {Record<string, number[]>} */
  const sizes = { square: [1, 1, 0], across: [0.66, 0.3, 0.15], down: [0.3, 0.66, 0.15] };
  const [wide, high, rx] = (sizes[shape] ?? [0.86, 0.86, 0.43]).map((size) => size * unit);
  return canvas.box([x - wide / 2, y - high / 2], [x + wide / 2, y + high / 2], { rx, ...style });
}

/** @param {Canvas} canvas @param {number[][]} ends @param {number} unit @param {SiteMark} mark */
function drawArrow(canvas, [[x1, y1], [x2, y2]], unit, { colour, tip }) {
  const length = Math.hypot(x2 - x1, y2 - y1) || 1;
  const [dx, dy] = [(x2 - x1) / length, (y2 - y1) / length];
  const [shaft, head] = [unit * 0.06, unit * 0.17];
  const neck = length - 0.12 * unit - 1.6 * head;
  const side = [
    [0, shaft],
    [neck, shaft],
    [neck, head],
    [length - 0.12 * unit, 0],
  ];
  const points = [...side, ...side.map(([along, off]) => [along, -off]).reverse()].map(
    ([along, off]) => [x1 + dx * along - dy * off, y1 + dy * along + dx * off].map(Math.fround),
  );
  const outline = { stroke: FAINT, "stroke-width": 0.7, "stroke-linejoin": "round" };
  canvas.add("polygon", { points: points.join(" "), fill: colour, ...outline, "data-tip": tip });
}

/**
 * A site without a mark is grey, and shows its name.
 * @param {number} span the picture's width
 * @param {{board: Pick<Board, "sites" | "links">, marks: SiteMark[], key: ColourKey}} map
 */
export function siteMap(span, { board: { sites, links }, marks, key }) {
  const [[left, wide], [top, high]] = /** @type {const} */ (["x", "y"]).map((axis) => {
    const values = sites.map((site) => site[axis]);
    return [Math.min(...values) - 0.65, Math.max(...values) - Math.min(...values) + 1.3];
  });
  const unit = Math.min(62, span / wide, 440 / high);
  const canvas = new Canvas({ width: span, height: Math.ceil(high * unit) + 26 });
  const places = sites.map(({ x, y }) => [span / 2 + (x - left - wide / 2) * unit, (y - top) * unit]);
  for (const [from, to] of links) canvas.line(places[from], places[to], { stroke: "#aab1bc" });
  const isArrow = (/** @type {SiteMark} */ mark) => (mark.from ?? -1) >= 0;
  const onSite = new Map(marks.filter((mark) => !isArrow(mark)).map((mark) => [mark.site, mark]));
  sites.forEach(({ shape, name, aside }, site) => {
    const mark = onSite.get(site);
    if (aside && !mark) return;
    const paint = { fill: mark?.colour ?? "#e6e9ee", stroke: mark ? "#c5cad3" : "#fff" };
    drawSite(canvas, shape, places[site], unit, { ...paint, "data-tip": mark?.tip ?? name });
    const thin = shape === "across" || shape === "down";
    const size = Math.min(13, unit * (thin ? 0.2 : 0.38), mark ? 13 : (1.3 * unit) / name.length);
    if (size < 7) return;
    canvas.text([places[site][0], places[site][1] + size / 3 - 4], mark?.text ?? name, {
      anchor: "middle",
      "pointer-events": "none",
      "font-size": mark ? size : 0.85 * size,
      fill: mark ? (mark.dark ? "#fff" : INK) : "#8a93a1",
    });
  });
  for (const mark of marks.filter(isArrow))
    drawArrow(canvas, [places[mark.from ?? 0], places[mark.site]], unit, mark);
  drawColourKey(canvas, [span / 2, high * unit + 13], key);
  return canvas.svg;
}
