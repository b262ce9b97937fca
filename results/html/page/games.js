// What the variants are like to play: fairness, refinement, length, swings, and their map.
import { agentLook } from "./canvas.js";
import {
  agentLabel,
  bandOn,
  counted,
  estimateOf,
  figures,
  grouped,
  percent,
  plain,
  rowsOf,
  shapes,
  signed,
  total,
  variantLabel,
  variantRows,
  withInterval,
} from "./data.js";
import { pageMenu, pageOf } from "./design.js";
import { chartCard, section, tipOf } from "./dom.js";
import { shown } from "./filter.js";
import { forest } from "./grids.js";
import { bars, exact, fairAxis, plot, seriesOf } from "./plot.js";

/** @import {Cluster} from "./data.js" */
/** @import {Point} from "./plot.js" */

const MOST_IN_LEGEND = 12;

const gameNames = new Map(figures.variants.map(({ label, name }) => [label, name]));

/** A series for each game. @param {Point[]} points labelled by variant */
const byGame = (points) =>
  seriesOf(grouped(points, (point) => gameNames.get(point.label ?? "") ?? ""));

export const shownShapes = () =>
  shapes.filter((row) => shown.variant(variantRows.get(row.variant) ?? -1));

function fairnessCard() {
  const played = rowsOf(figures.selfPlay).filter(
    (row) => shown.match(row.match) && row.score_first !== null,
  );
  const sources = [
    { measure: "gr_swing", name: "From swings", formula: "√swings / length" },
    { measure: "gr_board", name: "From branching", formula: "√branching / length" },
  ].filter(({ measure }) => played.some((row) => row[measure] !== null));
  if (!sources.length) return null;
  const draw = (/** @type {number} */ width, /** @type {number[]} */ [source]) => {
    const { measure, formula } = sources[source];
    const byAgent = grouped(
      played.filter((row) => row[measure] !== null),
      (row) => row.agent_a,
    );
    const series = [...byAgent].map(([agent, rows]) => ({
      label: byAgent.size > MOST_IN_LEGEND ? "" : agentLabel(agent),
      look: agentLook(agent),
      points: rows.map((row) => {
        const [x, y] = [estimateOf(row, measure), estimateOf(row, "score_first")];
        const tip = tipOf(
          `${agentLabel(agent)} on ${variantLabel(row.variant)}`,
          `first player ${withInterval(y, percent)}`,
          `refinement ${withInterval(x, plain)}`,
        );
        return { x, y, tip, label: variantLabel(row.variant) };
      }),
    }));
    const zone = bandOn(measure) ?? figures.design.zone;
    const band = { ...zone, label: `zone ${plain(zone.low)}–${plain(zone.high)}` };
    const x = { title: `Game refinement (${formula})`, band, limits: [0, Infinity] };
    const caption =
      "Fair and exciting where the bands cross. " +
      "Each point is one match of self-play, with plain 95% intervals.";
    return { svg: plot(width, { x, y: fairAxis(), series }), caption };
  };
  return chartCard("Fairness and refinement", draw, [
    { label: "Refinement", options: sources.map(({ name }) => name) },
  ]);
}

function firstMoveCard() {
  const rows = shownShapes()
    .filter((row) => row.advantage !== null)
    .sort((a, b) => b.advantage - a.advantage)
    .map((row) => ({ label: row.variant, estimate: estimateOf(row, "advantage") }));
  if (rows.length < 2) return null;
  const axis = { title: "Elo for moving first", format: signed, guide: 0 };
  const caption =
    "Fitted with the ratings to the matches of different agents. " +
    "Only self-play can show that a game is fair.";
  const draw = (/** @type {number} */ width, /** @type {number[]} */ [page]) => ({
    svg: forest(width, { rows: pageOf(rows, page), axis }),
    caption,
  });
  return chartCard("Worth of the first move", draw, [pageMenu(rows.length)]);
}

/**
 * "like hex: with Connection, high DurationMoves"
 * @param {Cluster} cluster
 * @param {number} most traits
 */
function describeCluster({ typical, traits }, most) {
  const words = traits.slice(0, most).map(({ concept, yesNo, more }) => {
    const [has, lacks] = yesNo ? ["with", "without"] : ["high", "low"];
    return `${more ? has : lacks} ${concept}`;
  });
  return [`like ${variantLabel(typical)}`, words.join(", ")].filter(Boolean).join(": ");
}

function mapCard() {
  const { clusters } = figures.map;
  const points = figures.map.points
    .filter(([variant]) => shown.variant(variant))
    .map(([variant, x, y, cluster]) => {
      const label = variantLabel(variant);
      return {
        x: exact(x),
        y: exact(y),
        label,
        cluster,
        tip: tipOf(label, describeCluster(clusters[cluster], 3)),
      };
    });
  if (points.length < 3) return null;
  const draw = (/** @type {number} */ width, /** @type {number[]} */ [ofGames]) => {
    const byCluster = [...grouped(points, (point) => point.cluster)].sort(([a], [b]) => a - b);
    const series = ofGames
      ? byGame(points)
      : byCluster.map(([cluster, members]) => ({
          label: describeCluster(clusters[cluster], 1),
          points: members,
        }));
    const height = 300;
    const reach = width / height / 2; // so that both axes have one scale
    const [x, y] = [
      { bare: true, include: [0.5 - reach, 0.5 + reach] },
      { bare: true, include: [0, 1] },
    ];
    const caption =
      "Variants with like concepts lie close together. On a t-SNE map, long distances mean little.";
    return { svg: plot(width, { x, y, series, height }), caption };
  };
  return chartCard("Map of the games", draw, [
    { label: "Colours", options: ["By cluster", "By game"] },
  ]);
}

/** @param {"length" | "swings"} measure @param {string} title @param {string} unit */
function histogramCard(measure, title, unit) {
  const choices = figures.histograms.flatMap(({ variant, [measure]: histogram }) =>
    histogram && (variant < 0 ? !shown.hidesVariants : shown.variant(variant))
      ? [{ label: variant < 0 ? "All variants" : variantLabel(variant), histogram }]
      : [],
  );
  if (!choices.length) return null;
  const draw = (/** @type {number} */ width, /** @type {number[]} */ [chosen]) => {
    const { histogram } = choices[chosen];
    const trials = counted(
      total(histogram.counts),
      measure === "swings" ? "measured trial" : "trial",
    );
    const caption =
      measure === "swings" ? `How often the lead changed hands, in ${trials}.` : `Of ${trials}.`;
    return { svg: bars(width, histogram, unit), caption };
  };
  return chartCard(title, draw, [{ label: "Variant", options: choices.map(({ label }) => label) }]);
}

export function gamesSection() {
  return section("Games", [
    fairnessCard(),
    firstMoveCard(),
    mapCard(),
    histogramCard("length", "Length of a trial", "Moves"),
    histogramCard("swings", "Swings in a trial", "Swings"),
  ]);
}
