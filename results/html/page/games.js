// What the variants are like to play: fairness, refinement, length, swings, and their map.
import { counted, estimateOf, figures, grouped, percent, plain, rowsOf, shapes, total } from "./data.js";
import { variantLabel, withInterval, zoneOf } from "./data.js";
import { chartCard, section } from "./dom.js";
import { bars, exact, plot, seriesOf, shareAxis } from "./plot.js";

/** @import {Point} from "./plot.js" */

const gameNames = new Map(figures.variants.map(({ label, name }) => [label, name]));

/** A series for each game. @param {Point[]} points labelled by variant */
const byGame = (points) => seriesOf(grouped(points, (point) => gameNames.get(point.label ?? "") ?? ""));

/** An axis for the first player's score, with the fair band. */
export function fairAxis() {
  const band = { ...figures.design.fair, label: "fair" };
  return { ...shareAxis("First player's score"), band, guide: 0.5, include: [0.42, 0.58] };
}

function fairnessCard() {
  const sources = [
    { measure: "gr_swing", name: "From swings", formula: "√swings / length" },
    { measure: "gr_board", name: "From branching", formula: "√branching / length" },
  ];
  const measured = shapes.filter((row) => row.score_first !== null && row.gr_swing !== null);
  if (!measured.length) return null;
  const draw = (/** @type {number[]} */ [source]) => {
    const { measure, formula } = sources[source];
    const points = measured.map((row) => {
      const [x, y] = [estimateOf(row, measure), estimateOf(row, "score_first")];
      const tip = `${row.variant}\nfirst player ${withInterval(y, percent)}\n${measure} ${withInterval(x, plain)}`;
      return { x, y, tip, label: row.variant };
    });
    const zone = zoneOf(measure);
    const band = { ...zone, label: `zone ${plain(zone.low)}–${plain(zone.high)}` };
    const x = { title: `Game refinement (${formula})`, band, limits: [0, Infinity] };
    const caption = "Fair and exciting where the bands cross. A point pools all its variant's matches.";
    return { svg: plot({ x, y: fairAxis(), series: byGame(points), legend: points.length > 12 }), caption };
  };
  return chartCard("Fairness and refinement", draw, [{ label: "Refinement", options: sources.map(({ name }) => name) }]);
}

function mapCard() {
  const points = rowsOf(figures.map).map((row) => ({
    x: exact(row.x),
    y: exact(row.y),
    label: variantLabel(row.variant),
    tip: variantLabel(row.variant),
  }));
  if (points.length < 3) return null;
  const chart = { x: { bare: true }, y: { bare: true }, series: byGame(points), legend: points.length > 12, height: 320 };
  const cut = figures.map.notes.map((note) => ` ${note}`).join("");
  const caption = `Variants with like concepts lie close together. It is a t-SNE map, so long distances mean little.${cut}`;
  return chartCard("Map of the games", () => ({ svg: plot(chart), caption }));
}

/** @param {"length" | "swings"} measure @param {string} title @param {string} unit */
function histogramCard(measure, title, unit) {
  const choices = figures.histograms.flatMap(({ variant, [measure]: histogram }) =>
    histogram ? [{ label: variant < 0 ? "All variants" : variantLabel(variant), histogram }] : [],
  );
  if (!choices.length) return null;
  const draw = (/** @type {number[]} */ [chosen]) => {
    const { histogram } = choices[chosen];
    const trials = counted(total(histogram.counts), measure === "swings" ? "measured trial" : "trial");
    const caption = measure === "swings" ? `How often the lead changed hands, in ${trials}.` : `Of ${trials}.`;
    return { svg: bars(histogram, unit), caption };
  };
  return chartCard(title, draw, [{ label: "Variant", options: choices.map(({ label }) => label) }]);
}

export function gamesSection() {
  return section("Games", [
    fairnessCard(),
    mapCard(),
    histogramCard("length", "Length of a trial", "Moves"),
    histogramCard("swings", "Swings in a trial", "Swings"),
  ]);
}
