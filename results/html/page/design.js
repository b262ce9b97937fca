// A design search: the ranked variants, what each parameter does, and fairness as budgets rise.
import { BLUE, FAINT, GREEN } from "./canvas.js";
import {
  agentLabel,
  bandOn,
  counted,
  estimateOf,
  figures,
  grouped,
  isShare,
  matches,
  measureTitle,
  percent,
  plain,
  roundPercent,
  rowsOf,
  variantLabel,
  withInterval,
} from "./data.js";
import { chartCard, section, tipOf } from "./dom.js";
import { shown } from "./filter.js";
import { forest } from "./grids.js";
import { keysOf } from "./labels.js";
import { exact, fairAxis, plot } from "./plot.js";
import { parameterAxis } from "./parameters.js";

/** @import {Row} from "./data.js" */

const ROWS_A_PAGE = 20;
const LINES_A_PAGE = 5;

/** @type {Record<string, string>} */
const VERDICT_COLOURS = { inside: GREEN, undecided: BLUE, outside: FAINT };

/** The measures of the design's tables, those with bands first. */
export const designMeasures = Object.keys(figures.design.measures);

/** The variants by rank, as far as the filter shows them. */
export const rankedVariants = () =>
  rowsOf(figures.design.variants).filter((row) => shown.variant(row.variant));

/** @param {string} colour */
const plainLook = (colour) => ({ colour, shape: 0, hollow: true });

/** A menu of "1–20", "21–40" and so on. @param {number} count */
export function pageMenu(count, size = ROWS_A_PAGE) {
  const starts = Array.from({ length: Math.ceil(count / size) }, (_, page) => page * size);
  return {
    label: "Rows",
    options: starts.map((start) => `${plain(start + 1)}–${plain(Math.min(count, start + size))}`),
  };
}

/** @template T @param {T[]} rows @param {number} page */
export const pageOf = (rows, page, size = ROWS_A_PAGE) =>
  rows.slice(page * size, (page + 1) * size);

/** @param {Row[]} ranked */
function rankingCard(ranked) {
  if (!ranked.length) return null;
  const draw = (/** @type {number} */ width, /** @type {number[]} */ [chosen, page]) => {
    const measure = designMeasures[chosen];
    const rows = pageOf(ranked, page).map((row) => ({
      label:
        variantLabel(row.variant) + (row.flag && " †") + (row.verdict === "inside" ? " ✓" : ""),
      estimate: estimateOf(row, measure),
      look: plainLook(VERDICT_COLOURS[row.verdict]),
      note: [`rank ${row.rank}`, row.verdict, row.flag, counted(row.trials, "trial")]
        .filter(Boolean)
        .join(", "),
    }));
    const band = bandOn(measure);
    const axis = {
      title: measureTitle(measure),
      format: isShare(measure) ? roundPercent : plain,
      band: band && { ...band, label: "band" },
    };
    const svg = forest(width, { rows, axis, format: isShare(measure) ? percent : plain });
    const cut = rows.filter(({ label }) => !svg.textContent?.includes(label));
    const keys = new Set(
      cut.map(({ label }) => keysOf(label).join(", ")).filter((list) => list.includes(",")),
    );
    const caption =
      "The best first. Green ✓ is inside every band, blue undecided, and grey outside one." +
      (ranked.some((row) => row.flag)
        ? " † only looks fair: it is mostly drawn or capped, or has no self-play."
        : "") +
      (band
        ? " Each shows its match that fits the band worst."
        : " Each is the mean of its matches.") +
      (keys.size ? ` The values are those of ${[...keys].join("; or ")}.` : "");
    return { svg, caption };
  };
  return chartCard("Ranked variants", draw, [
    { label: "Measure", options: designMeasures.map(measureTitle) },
    pageMenu(ranked.length),
  ]);
}

function effectsCard() {
  const byMeasure = [...grouped(rowsOf(figures.design.effects), (row) => row.measure)];
  if (!byMeasure.length || shown.matches.length < matches.length) return null; // effects pool all
  const draw = (/** @type {number} */ width, /** @type {number[]} */ [chosen, page]) => {
    const [measure, effects] = byMeasure[chosen];
    const unit = isShare(measure) ? 100 : 1;
    const format = (/** @type {number} */ value) => (value > 0 ? "+" : "") + plain(value * unit);
    const rows = pageOf(effects, page).map((row) => ({
      label: `${row.parameter}: ${row.from} → ${row.to}`,
      estimate: estimateOf(row, "effect"),
      look: plainLook(row.effect_low > 0 || row.effect_high < 0 ? BLUE : FAINT),
      note: `from ${counted(row.comparisons, "comparison")}`,
    }));
    const axis = {
      title: `Change in ${figures.design.measures[measure].title}${unit > 1 ? ", in points" : ""}`,
      format,
      guide: 0,
    };
    const caption =
      "Between matches that differ in nothing else. Blue where the 95% interval leaves out zero.";
    return { svg: forest(width, { rows, axis }), caption };
  };
  const longest = Math.max(...byMeasure.map(([, effects]) => effects.length));
  const measures = {
    label: "Measure",
    options: byMeasure.map(([measure]) => measureTitle(measure)),
  };
  return chartCard("Effect of each parameter", draw, [measures, pageMenu(longest)]);
}

/** @param {Row[]} ranked */
function budgetsCard(ranked) {
  const ranks = new Map(ranked.map((row) => [row.variant, row.rank]));
  const played = rowsOf(figures.design.budgets).filter(
    (row) => row.score_first !== null && shown.variant(row.variant) && shown.agent(row.agent),
  );
  const lines = [...grouped(played, (row) => row.series).values()]
    .map((rows) => ({ rows, rank: ranks.get(rows[0].variant) ?? 0 }))
    .filter(({ rows }) => rows.length > 1)
    .sort((a, b) => a.rank - b.rank);
  if (!lines.length) return null;
  const draw = (/** @type {number} */ width, /** @type {number[]} */ [page]) => {
    /** @type {Row[][]} */
    const drawn = pageOf(lines, page, LINES_A_PAGE).map((line) => line.rows);
    const amounts = [...new Set(drawn.flat().map((row) => row.amount))].sort((a, b) => a - b);
    const budgets = [...new Set(drawn.map(([row]) => row.budget))].join(" or ");
    const series = drawn.map((rows) => ({
      label: `${variantLabel(rows[0].variant)}: ${rows[0].fairness}`,
      dodges: true,
      points: rows.map((row) => {
        const y = estimateOf(row, "score_first");
        const tip = tipOf(
          `${agentLabel(row.agent)} on ${variantLabel(row.variant)}`,
          withInterval(y, percent),
        );
        return { x: exact(row.amount), y, tip, line: "" };
      }),
    }));
    const caption =
      "In self-play. " +
      "Fairness holds, fades, emerges, fails, never comes, or is unclear as the budget rises.";
    const svg = plot(width, {
      x: parameterAxis(budgets, amounts.map(String)).axis,
      y: fairAxis(),
      series,
    });
    return { svg, caption };
  };
  return chartCard("Fairness as players get stronger", draw, [
    pageMenu(lines.length, LINES_A_PAGE),
  ]);
}

export function designSection() {
  const ranked = rankedVariants();
  const played = ranked.some((row) => row.trials > 0);
  return section("Design", [
    played ? rankingCard(ranked) : null,
    effectsCard(),
    budgetsCard(ranked),
  ]);
}
