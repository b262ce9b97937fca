// Games with stakes or more than two seats: what each agent and each seat gets.
import { agentLook } from "./canvas.js";
import {
  agentRows,
  aligned,
  counted,
  estimateOf,
  figures,
  grouped,
  percent,
  plain,
  rowsOf,
  variantRows,
} from "./data.js";
import { chartCard, section } from "./dom.js";
import { shown } from "./filter.js";
import { forest } from "./grids.js";

/** @import {Row, Table} from "./data.js" */

const MOST_EARNERS = 40;

/**
 * A chart for one variant at a time, since the payoffs of different games do not compare.
 * @param {string} title
 * @param {Row[]} rows of the table payoffs or seat_payoffs
 * @param {(row: Row) => {label: string}} nameOf
 */
function earningsCard(title, rows, nameOf) {
  const byVariant = [...grouped(rows, (row) => row.variant)];
  if (!byVariant.length) return null;
  const draw = (/** @type {number} */ width, /** @type {number[]} */ [chosen]) => {
    const [variant, all] = byVariant[chosen];
    const wins = (/** @type {Row} */ row) =>
      row.win_share === null ? "" : `best alone in ${percent(row.win_share)} of `;
    const lines = all.slice(0, MOST_EARNERS).map((row) => ({
      ...nameOf(row),
      label: nameOf(row).label + (row.behind ? " *" : ""),
      estimate: estimateOf(row, "payoff"),
      note: wins(row) + counted(row.trials, "trial"),
    }));
    const caption =
      `On ${variant}, from ${all[0].source}, with 95% intervals.` +
      (all.some((row) => row.behind) ? " * is significantly behind the best." : "") +
      (lines.length < all.length ? ` The first ${lines.length} of ${plain(all.length)}.` : "");
    const axis = { title: "Mean payoff for a trial", format: plain };
    return { svg: forest(width, { rows: lines, axis, format: aligned }), caption };
  };
  return chartCard(title, draw, [{ label: "Variant", options: byVariant.map(([label]) => label) }]);
}

/** @param {Table} table */
const onShownVariants = (table) =>
  rowsOf(table).filter((row) => shown.variant(variantRows.get(row.variant) ?? -1));

export function payoffsSection() {
  if (figures.tuning) return null;
  const agentOf = (/** @type {Row} */ row) => agentRows.get(row.agent) ?? -1;
  const { byAgent, bySeat } = figures.payoffs;
  return section("Payoffs", [
    earningsCard(
      "Payoff by agent",
      onShownVariants(byAgent).filter((row) => shown.agent(agentOf(row))),
      (row) => ({ label: row.agent, look: agentLook(agentOf(row)) }),
    ),
    earningsCard("Payoff by seat", onShownVariants(bySeat), (row) => ({
      label: `seat ${row.seat}`,
    })),
  ]);
}
