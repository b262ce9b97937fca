// The figures that figures.h puts into the page, and how numbers are written.

/**
 * @typedef {Record<string, any>} Row a row of one of the report's tables, by column name
 * @typedef {{columns: [string, any[]][], notes: string[]}} Table
 * @typedef {{label: string, name: string, engine: string, params: Record<string, string>}} Entrant
 * @typedef {{value: number, low: number, high: number, trials?: number}} Estimate
 * @typedef {{measure: string, low: number, high: number}} Band
 * @typedef {{start: number, width: number, counts: number[]}} Histogram
 * @typedef {"contest" | "first" | "solved"} ScoreKind
 * @typedef {[a: number, b: number, score: number, low: number, high: number, trials: number,
 *   winner: number]} Duel
 *
 * @typedef {{typical: number, traits: {concept: string, yesNo: boolean, more: boolean}[]}} Cluster
 *
 * @typedef {object} Sweep
 * @property {string} name of the variants or agents that have the parameter
 * @property {string} parameter
 * @property {boolean} ofAgents
 * @property {ScoreKind | "payoff"} kind
 * @property {boolean} cut there were more lines than these
 * @property {string[]} values as in "playouts=100"
 * @property {{label: string, agent: number, variant: number, points: [number, Estimate][]}[]} lines
 *   of one agent, of one variant, or with -1 for both, of the game that the label names
 *
 * @typedef {{match: number, variant: number, agents: number[], path: number[][], whole: boolean}}
 *   Test
 *
 * @typedef {object} Progress
 * @property {{rate: number | null, left: string, interval: number} | null} live in a run's own page
 * @property {number} written in seconds since 1970
 * @property {number} done trials
 * @property {number} total
 * @property {number} ended matches
 * @property {boolean} stopsEarly
 * @property {[name: string, workers: number][]} hosts
 * @property {{lower: number, upper: number, elo0: number, elo1: number, unit: string}} sprt
 * @property {Test[]} tests
 *
 * @typedef {object} Step
 * @property {(BoardPiece | [number])[]} pieces those that changed; a bare site was emptied
 * @property {string} [text]
 * @property {number[]} [score]
 * @property {BoardMove} [move]
 * @property {number} player who moved: a seat, or below 0 for chance and at the start
 * @property {number | null} value for player 0
 * @property {number[]} [values] by seat, where there are more than two
 * @property {boolean} [swing]
 *
 * @typedef {{match: number, trial: number, why: string, variant: number, agents: number[],
 *   outcome: number, end: string, length: number, swings: number, board: Board,
 *   steps: Step[], unjudged?: boolean, payoffs?: number[]}} Trial
 *
 * @typedef {object} Panel the matches of one agent alone on a variant, or all those of different ones
 * @property {number} variant
 * @property {number} agent or -1
 * @property {number} trials
 * @property {boolean} stakes
 * @property {number} even the payoff of an even trial
 * @property {boolean} dealt chance moves first
 * @property {Pick<Board, "sites" | "links">} board
 * @property {Table} firstMoves
 * @property {Table} sites
 * @property {Table} endings
 *
 * @typedef {object} Figures
 * @property {string} name
 * @property {string} file its name
 * @property {string[]} fileWords its path and any --plugin, for a command
 * @property {Progress} progress
 * @property {string} version
 * @property {string} config
 * @property {string[]} findings the headline first
 * @property {string} caution
 * @property {string} where the conditions of --where
 * @property {boolean} tuning the agents are a tuning's candidates
 * @property {string} warnings
 * @property {Entrant[]} agents
 * @property {Entrant[]} variants
 * @property {Table} matches
 * @property {Duel[]} duels
 * @property {Table} overall ratings over all variants, the strongest first
 * @property {Table} ratings on each variant, if there are several
 * @property {{byAgent: Table, bySeat: Table, entrants: Table, seats: Table}} payoffs
 * @property {Table} cost
 * @property {Table} shapes a row for each variant
 * @property {Table} people
 * @property {Table} selfPlay the matches of self-play, with their game refinement
 * @property {Table & {meanings: string[]}} concepts as text, with a column for each variant
 * @property {{points: [variant: number, x: number, y: number, cluster: number][],
 *   clusters: Cluster[]}} map
 * @property {{searched: boolean, fair: Band, zone: Band, bands: Band[], variants: Table,
 *   effects: Table, budgets: Table, measures: Record<string, {title: string, share: boolean}>}} design
 * @property {Partial<Record<ScoreKind, Estimate>>[]} scores by agent
 * @property {{panels: Panel[], cut: boolean, depth: Table}} playtest
 * @property {Sweep[]} sweeps
 * @property {{variant: number, length: Histogram | null, swings: Histogram | null}[]} histograms
 * @property {{trials: Trial[], refusals: string[], plugins: boolean, tooSlow: boolean}} showcase
 */

/** @type {Figures} */
export const figures = JSON.parse(document.getElementById("figures")?.textContent ?? "");

/** @param {Table} table @returns {Row[]} */
export function rowsOf({ columns }) {
  return (columns[0]?.[1] ?? []).map((_, row) =>
    Object.fromEntries(columns.map(([name, values]) => [name, values[row]])),
  );
}

export const matches = rowsOf(figures.matches);
export const overall = rowsOf(figures.overall);
export const shapes = rowsOf(figures.shapes);
export const variantRows = new Map(figures.variants.map((variant, row) => [variant.label, row]));
export const agentRows = new Map(figures.agents.map((agent, row) => [agent.label, row]));

/** @param {number | null} row */
export const agentLabel = (row) => figures.agents[row ?? -1]?.label ?? "";

/** @param {number} row */
export const variantLabel = (row) => figures.variants[row].label;

/**
 * The columns NAME, NAME_low and NAME_high.
 * @param {Row} row
 * @param {string} name
 * @returns {Estimate}
 */
export function estimateOf(row, name) {
  return { value: row[name], low: row[`${name}_low`], high: row[`${name}_high`] };
}

/** @param {string} measure */
export const bandOn = (measure) => figures.design.bands.find((band) => band.measure === measure);

/** @param {string} measure of the design */
export const isShare = (measure) => figures.design.measures[measure].share;

/** "First player's score" @param {string} measure of the design */
export const measureTitle = (measure) =>
  figures.design.measures[measure].title.replace(/^./, (letter) => letter.toUpperCase());

/**
 * Equal for variants or agents that differ in nothing but one parameter.
 * @param {Entrant} one
 * @param {string} key
 */
export const allBut = ({ name, engine, params }, key) =>
  JSON.stringify([name, engine, { ...params, [key]: "" }]);

/**
 * @template T, K
 * @param {T[]} items
 * @param {(item: T) => K} keyOf
 */
export function grouped(items, keyOf) {
  /** @type {Map<K, T[]>} */
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** @param {number[]} values */
export const total = (values) => values.reduce((sum, value) => sum + value, 0);

/** @typedef {(value: number) => string} Format */

const WHOLE = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
// Ties go to the even digit, so that the two scores of a match add up to 100.
const HALF_EVEN = { minimumFractionDigits: 1, maximumFractionDigits: 1, roundingMode: "halfEven" };
const TENTHS = new Intl.NumberFormat("en-US", /** @type {Intl.NumberFormatOptions} */ (HALF_EVEN));
const PADDED = new Intl.NumberFormat("en-US", {
  minimumSignificantDigits: 3,
  maximumSignificantDigits: 3,
});
const SHORT = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 });

/** @type {Format} */
export const plain = (value) =>
  (Math.abs(value) >= 100 ? WHOLE : SHORT).format(value || 0).replace("-", "−");

/** With its trailing zeros, to stand in a column. @type {Format} */
export const aligned = (value) =>
  Math.abs(value) >= 100 || !value ? plain(value) : PADDED.format(value).replace("-", "−");

/** @type {Format} */
export const percent = (value) =>
  `${TENTHS.format(Number((100 * value).toFixed(4))).replace("-", "−")}%`;

/** @type {Format} */
export const roundPercent = (value) => `${plain(100 * value)}%`;

/** @type {Format} */
export const signed = (value) => (value > 0.5 ? "+" : "") + plain(Math.round(value));

/** @type {Format} */
export function duration(ms) {
  if (ms >= 1000) return `${plain(ms / 1000)} s`;
  return ms >= 1 ? `${plain(ms)} ms` : `${plain(ms * 1000)} µs`;
}

/** "62.5% (55.0% to 69.4%)" @param {Estimate} estimate @param {Format} format */
export function withInterval({ value, low, high }, format) {
  return low === null || high === null
    ? format(value)
    : `${format(value)} (${format(low)} to ${format(high)})`;
}

/** @param {number} count @param {string} one */
export const counted = (count, one, many = `${one}s`) =>
  `${plain(count)} ${count === 1 ? one : many}`;
