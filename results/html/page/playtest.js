// For a designer: first moves, sites, endings, kinds of move and depth.
import { BLUE, RED } from "./canvas.js";
import {
  agentLabel,
  aligned,
  counted,
  estimateOf,
  figures,
  percent,
  plain,
  roundPercent,
  rowsOf,
  signed,
  variantLabel,
  withInterval,
} from "./data.js";
import { chartCard, section, tipOf } from "./dom.js";
import { shown } from "./filter.js";
import { forest, heatColour } from "./grids.js";
import { siteMap } from "./sitemap.js";

/** @import {Panel, Row} from "./data.js" */

const MOST_LINES = 20;

/** @param {Panel} panel */
const playersOf = ({ agent }) => (agent < 0 ? "different agents" : agentLabel(agent));

/** @param {Panel} panel */
const sourceOf = (panel) =>
  `From ${counted(panel.trials, "measured trial")} of ${playersOf(panel)} on ${variantLabel(panel.variant)}.`;

/** @param {Panel} panel */
const biasOf = ({ agent }) => (agent < 0 ? " What the stronger agent likes looks good." : "");

/** How a panel's scores or payoffs are read and written. @param {Panel} panel */
const worthIn = ({ stakes, even }) =>
  stakes
    ? { column: "payoff", format: aligned, ticks: plain, even }
    : { column: "score", format: percent, ticks: roundPercent, even: 0.5 };

/**
 * Colours rows by their worth, about that of an even trial. A row pales with the width of its
 * interval, so that a few lucky trials do not catch the eye.
 * @param {Panel} panel
 * @param {Row[]} rows
 * @param {(row: Row) => {site: number, from?: number, name: string}} placeOf
 */
function worthMap(panel, rows, placeOf) {
  const { column, format, ticks, even } = worthIn(panel);
  const gaps = rows.map((row) => Math.abs(row[column] - even));
  const reach = panel.stakes ? Math.max(...gaps) || 1 : 0.3;
  const marks = rows.map((row) => {
    const estimate = estimateOf(row, column);
    const doubt = (estimate.high - estimate.low) / (2 * reach) || 0;
    const offset = Math.max(-1, Math.min(1, (estimate.value - even) / reach));
    const share = 0.5 + offset / (2 + 2 * doubt ** 4);
    const { name, ...place } = placeOf(row);
    return {
      ...place,
      colour: heatColour(share),
      dark: share > 0.83,
      text: panel.stakes ? plain(estimate.value) : (100 * estimate.value).toFixed(0),
      tip: tipOf(name, withInterval(estimate, format), counted(row.trials, "trial")),
    };
  });
  const key = { colourAt: heatColour, low: ticks(even - reach), high: ticks(even + reach) };
  return { board: panel.board, marks, key };
}

/** @param {Panel} panel */
const triedIn = (panel) => rowsOf(panel.firstMoves).filter((row) => row.trials > 0);

/** Those that the board can tell apart. @param {Panel} panel */
function drawnFirstMoves(panel) {
  const rows = panel.board.sites.length ? triedIn(panel).filter((row) => row.to_site !== null) : [];
  const places = new Set(rows.map((row) => `${row.from_site} ${row.to_site}`));
  return places.size === rows.length ? rows : [];
}

/** @param {number} width @param {Panel} panel */
function drawFirstMoves(width, panel) {
  const map = worthMap(panel, drawnFirstMoves(panel), (row) => ({
    site: row.to_site,
    from: row.from_site === row.to_site ? -1 : (row.from_site ?? -1),
    name: row.move,
  }));
  const what = `The ${worthIn(panel).column} of the seat that made it; paler where few trials did.`;
  return { svg: siteMap(width, map), caption: `${what} ${sourceOf(panel)}${biasOf(panel)}` };
}

/** @param {number} width @param {Panel} panel */
function drawRankedMoves(width, panel) {
  const { column, format, ticks, even } = worthIn(panel);
  const tried = triedIn(panel);
  const commonest = new Set([...tried].sort((a, b) => b.trials - a.trials).slice(0, MOST_LINES));
  const rows = tried
    .filter((row) => commonest.has(row))
    .map((row) => ({
      label: row.move,
      estimate: estimateOf(row, column),
      note: counted(row.trials, "trial"),
    }));
  const title = panel.stakes ? "Mean payoff of its maker" : "Score of its maker";
  const axis = { title, format: ticks, guide: even, limits: panel.stakes ? undefined : [0, 1] };
  const caption =
    (rows.length < tried.length ? `The ${rows.length} commonest of ${plain(tried.length)}. ` : "") +
    `With 95% intervals, each for itself. ${sourceOf(panel)}${biasOf(panel)}` +
    (panel.dealt ? " A move that is chosen after a good deal looks good." : "");
  return { svg: forest(width, { rows, axis, format }), caption };
}

/** @param {Panel} panel */
const playedSites = (panel) => rowsOf(panel.sites).filter((row) => row.trials > 0);

/** @param {number} width @param {Panel} panel */
function drawVisits(width, panel) {
  const rows = playedSites(panel);
  const most = Math.max(...rows.map((row) => row.moves_per_trial));
  const colourAt = (/** @type {number} */ share) => heatColour(0.5 + share / 2);
  const marks = rows.map((row) => ({
    site: row.site_number,
    colour: colourAt(row.moves_per_trial / most),
    dark: row.moves_per_trial > 0.66 * most,
    text: row.moves_per_trial.toFixed(most < 10 ? 1 : 0),
    tip: tipOf(
      row.site,
      `${plain(row.moves_per_trial)} moves a trial`,
      `in ${withInterval(estimateOf(row, "share"), percent)} of trials`,
    ),
  }));
  const key = { colourAt, low: "0", high: plain(most) };
  const caption = `Moves to each site in a trial; grey ones had none. ${sourceOf(panel)}`;
  return { svg: siteMap(width, { board: panel.board, marks, key }), caption };
}

/** @param {number} width @param {Panel} panel */
function drawSiteWorths(width, panel) {
  const map = worthMap(panel, playedSites(panel), (row) => ({
    site: row.site_number,
    name: row.site,
  }));
  const what = `The ${worthIn(panel).column} of the seat that moved there first, which may be cause or effect.`;
  return { svg: siteMap(width, map), caption: `${what} ${sourceOf(panel)}` };
}

/** @param {Panel} panel @param {string} kind */
const namedIn = (panel, kind) => rowsOf(panel.endings).filter((row) => row.kind === kind);

/** @param {string} kind @param {string} title of the axis */
const drawNamed = (kind, title) => (/** @type {number} */ width, /** @type {Panel} */ panel) => {
  const rows = namedIn(panel, kind).map((row) => ({
    label: row.never ? `${row.name} (never)` : row.name,
    estimate: estimateOf(row, "share"),
    look: { colour: row.never ? RED : BLUE, shape: row.never ? 3 : 0, hollow: true },
    note:
      kind === "move"
        ? `${withInterval(estimateOf(row, "moves_per_trial"), plain)} in a trial`
        : counted(row.trials, "trial"),
  }));
  const axis = { title, format: roundPercent, include: [0], limits: [0, 1] };
  const caption = `With 95% intervals. ${sourceOf(panel)}`;
  return { svg: forest(width, { rows, axis, format: percent }), caption };
};

/**
 * @param {string} title
 * @param {(panel: Panel) => Row[]} rowsIn a panel without any is left out
 * @param {(width: number, panel: Panel) => {svg: SVGSVGElement, caption: string}} draw
 */
function panelCard(title, rowsIn, draw) {
  const panels = figures.playtest.panels.filter(
    (panel) =>
      shown.variant(panel.variant) &&
      (panel.agent < 0 || shown.agent(panel.agent)) &&
      rowsIn(panel).length > 0,
  );
  if (!panels.length) return null;
  const options = panels.map((panel) => `${variantLabel(panel.variant)}, ${playersOf(panel)}`);
  const more = figures.playtest.cut ? " For matches that the menu lacks, use report --where." : "";
  const drawChosen = (/** @type {number} */ width, /** @type {number[]} */ [chosen]) => {
    const { svg, caption } = draw(width, panels[chosen]);
    return { svg, caption: caption + more };
  };
  return chartCard(title, drawChosen, [{ label: "Variant and players", options }]);
}

/** @param {string} title @param {"depth" | "gain"} column */
function depthCard(title, column) {
  const all = rowsOf(figures.playtest.depth).filter(
    (row) => row[column] !== null && shown.variant(row.variant) && shown.agent(row.agent),
  );
  if (!all.length) return null;
  const oneVariant = all.every((row) => row.variant === all[0].variant);
  const oneName = new Set(all.map((row) => figures.agents[row.agent].name)).size === 1;
  const rows = all.slice(0, MOST_LINES).map((row) => ({
    label:
      (oneVariant ? "" : `${variantLabel(row.variant)}, `) +
      `${row.budget} ${plain(row.less)} to ${plain(row.more)}` +
      (oneName ? "" : `, ${figures.agents[row.agent].name}`),
    estimate: estimateOf(row, column),
    note: `${agentLabel(row.agent)} against ${agentLabel(row.agent_b)}, ${counted(row.trials, "trial")}`,
  }));
  const axis =
    column === "depth"
      ? { title: "Elo for each doubling", format: signed, guide: 0 }
      : { title: "Payoff, or share solved, for each doubling", format: plain, guide: 0 };
  const caption =
    "An agent against itself with a lesser budget" +
    (oneVariant ? ` on ${variantLabel(all[0].variant)}` : "") +
    ", with 95% intervals." +
    (rows.length < all.length ? " For the rest, use report --table depth." : "");
  return chartCard(title, (width) => ({ svg: forest(width, { rows, axis }), caption }));
}

export function playtestSection() {
  if (figures.tuning) return null;
  return section("Playtest", [
    panelCard("First moves on the board", drawnFirstMoves, drawFirstMoves),
    panelCard("First moves", triedIn, drawRankedMoves),
    panelCard("Where play happens", playedSites, drawVisits),
    panelCard("Sites that go with winning", playedSites, drawSiteWorths),
    panelCard(
      "How trials end",
      (panel) => namedIn(panel, "ending"),
      drawNamed("ending", "Share of trials"),
    ),
    panelCard(
      "Kinds of move",
      (panel) => namedIn(panel, "move"),
      drawNamed("move", "Share of trials with such a move"),
    ),
    depthCard("Depth", "depth"),
    depthCard("Gain from a doubled budget", "gain"),
  ]);
}
