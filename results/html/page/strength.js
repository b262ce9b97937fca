// Who is stronger, and at what cost.
import { agentLook } from "./canvas.js";
import {
  agentLabel,
  agentRows,
  allBut,
  counted,
  duration,
  estimateOf,
  figures,
  grouped,
  overall,
  percent,
  rowsOf,
  signed,
  variantLabel,
  withInterval,
} from "./data.js";
import { chartCard, section, tipOf } from "./dom.js";
import { agentsOf, shown } from "./filter.js";
import { forest, heatMap } from "./grids.js";
import { exact, plot, shareAxis } from "./plot.js";

/** @import {Duel, Estimate, Row, ScoreKind} from "./data.js" */

const ROW_LIMITS = [16, 200];
const BUDGETS = ["playouts", "nodes", "depth", "ms", "iterations"];

/** @type {Record<ScoreKind, string>} */
export const SCORE_TITLES = {
  contest: "Score",
  first: "First player's score",
  solved: "Share solved",
};

const ranking = overall.map((row) => agentRows.get(row.agent) ?? -1);
const ratingsByVariant = grouped(rowsOf(figures.ratings), (row) => row.variant);

/** @param {Row} row of a table that has the agent's label */
const rowOfAgent = (row) => agentRows.get(row.agent) ?? -1;

/** What the menu of variants offers: their rows, and -1 for all of them. */
const ratedVariants = () => [
  ...(shown.hidesVariants ? [] : [-1]),
  ...[...ratingsByVariant.keys()].filter(shown.variant),
];

/** @param {number} count of the agents */
function limitMenu(count) {
  const [few, many] = ROW_LIMITS;
  const options = [`Top ${few}`, count > many ? `Top ${many}` : `All ${count}`];
  return { label: "Agents shown", options: count > few ? options : ["All"] };
}

/** The opponent's score. @param {Estimate} score @returns {Estimate} */
function mirrored({ value, low, high }) {
  return low === null
    ? { value: 1 - value, low, high }
    : { value: 1 - value, low: 1 - high, high: 1 - low };
}

/** @param {number} variant @returns {Duel[]} */
function duelsOn(variant) {
  return shown.matches
    .filter(
      (match) =>
        match.variant === variant && match.agent_a !== match.agent_b && match.score_a !== null,
    )
    .filter((match) => agentsOf(match).length === 2)
    .map((match) => {
      const { value, low, high } = estimateOf(match, "score_a");
      return [match.agent_a, match.agent_b, value, low, high, match.trials, match.significant];
    });
}

/**
 * The strongest agents. The champion of a gauntlet is among them, whatever its rank.
 * @param {Duel[]} duels
 * @param {number} limit
 * @param {(agent: number) => boolean} isWanted
 */
function leadersOf(duels, limit, isWanted) {
  const appearances = grouped(
    duels.flatMap(([a, b]) => [a, b]),
    (agent) => agent,
  );
  const players = ranking.filter((agent) => appearances.has(agent) && isWanted(agent));
  return players.filter(
    (agent, rank) => rank < limit || appearances.get(agent)?.length === duels.length,
  );
}

/** @param {number} width @param {number[]} chosen */
function drawWins(width, [choice, limit]) {
  const variant = ratedVariants()[choice];
  const met = new Set(
    shown.matches.flatMap(({ agent_a: a, agent_b: b }) => [`${a} ${b}`, `${b} ${a}`]),
  );
  const duels =
    variant < 0 ? figures.duels.filter(([a, b]) => met.has(`${a} ${b}`)) : duelsOn(variant);
  const columns = leadersOf(duels, ROW_LIMITS[limit], shown.opponent);
  const rows = leadersOf(duels, ROW_LIMITS[limit], shown.agent);
  const cells = duels.flatMap(([a, b, value, low, high, trials, winner]) => {
    const sides = [
      { own: a, other: b, score: { value, low, high } },
      {
        own: b,
        other: a,
        score: mirrored({ value, low, high }),
      },
    ];
    return sides
      .filter(({ own, other }) => rows.includes(own) && columns.includes(other))
      .map(({ own, other, score }) => ({
        row: rows.indexOf(own),
        column: columns.indexOf(other),
        value: score.value,
        marked: Boolean(winner),
        tip: tipOf(
          `${agentLabel(own)} against ${agentLabel(other)}`,
          `${withInterval(score, percent)} in ${counted(trials, "trial")}`,
        ),
      }));
  });
  const map = {
    rows: rows.map(agentLabel),
    looks: rows.map(agentLook),
    columns: columns.map(agentLabel),
    cells,
  };
  const caption =
    "Row against column, in percent; a draw is half. * is significant (5%, Holm-corrected)." +
    (rowsOf(figures.people).length ? " Where people played, the two seats count alike if both were played." : "") +
    (cells.length < rows.length * (columns.length - 1) ? " Empty where no match is shown." : "");
  return { svg: heatMap(width, map), caption };
}

/** @param {number} width @param {number[]} chosen */
function drawRatings(width, [choice, limit]) {
  const variant = ratedVariants()[choice];
  /** @type {Row[]} */
  const rated =
    variant >= 0
      ? (ratingsByVariant.get(variant) ?? [])
          .slice()
          .sort((a, b) => a.group - b.group || b.elo - a.elo)
      : overall.map((row) => ({ ...row, agent: rowOfAgent(row) }));
  const apart = rated.some((row) => row.group > 0);
  const rows = rated
    .filter((row) => shown.agent(row.agent))
    .slice(0, ROW_LIMITS[limit])
    .map((row) => ({
      label: agentLabel(row.agent) + (apart ? ` [${row.group + 1}]` : ""),
      estimate: estimateOf(row, "elo"),
      look: agentLook(row.agent),
      note: row.note,
    }));
  const groups = apart ? " Each number in brackets is a group that never met the others." : "";
  const guesses = rated.some((row) => row.prior) ? " Perfect scores make some gaps a guess." : "";
  const source = variant >= 0 ? `the matches on ${variantLabel(variant)}` : "all the matches";
  const anchor = rated.find((row) => String(row.note).includes("the anchor, fixed at 0"));
  const origin = anchor ? `with ${agentLabel(anchor.agent)} at 0` : "about a mean of 0";
  const caption = `From one fit of ${source}, ${origin}, with 95% intervals.${groups}${guesses}`;
  const axis = { title: "Elo", format: signed, guide: rows.length < rated.length ? undefined : 0 };
  return { svg: forest(width, { rows, axis }), caption };
}

/** Each agent's score on each variant, or the share that it solved. @param {boolean} solo */
function byVariantCard(solo) {
  const scores = solo
    ? shown.matches
        .filter((match) => match.solved_share !== null)
        .map((match) => ({
          agent: match.agent_a,
          variant: match.variant,
          score: match.solved_share,
          trials: match.trials,
        }))
    : [...ratingsByVariant.values()].flat().filter((row) => shown.variant(row.variant));
  const players = new Set(scores.map((row) => row.agent).filter(shown.agent));
  const agents = (solo ? [...players] : ranking.filter((agent) => players.has(agent))).slice(0, 30);
  const all = [...new Set(scores.map((row) => row.variant))];
  const variants = all.slice(0, 24);
  if (variants.length < 2 || !agents.length) return null;
  const cells = scores
    .map(({ agent, variant, score, trials }) => ({
      row: agents.indexOf(agent),
      column: variants.indexOf(variant),
      value: score,
      tip: tipOf(
        `${agentLabel(agent)} on ${variantLabel(variant)}`,
        `${percent(score)} in ${counted(trials, "trial")}`,
      ),
    }))
    .filter((cell) => cell.row >= 0 && cell.column >= 0);
  const cut = agents.length < players.size || variants.length < all.length;
  const caption =
    (solo
      ? "The percentage of trials that were solved."
      : "The score in percent against all opponents there.") +
    (cut
      ? ` The first ${counted(agents.length, "agent")} and ${counted(variants.length, "variant")}.`
      : "");
  const map = {
    rows: agents.map(agentLabel),
    looks: agents.map(agentLook),
    columns: variants.map(variantLabel),
    cells,
  };
  return chartCard(solo ? "Solved on each variant" : "Score on each variant", (width) => ({
    svg: heatMap(width, map),
    caption,
  }));
}

function solvedCard() {
  const rows = figures.scores
    .flatMap(({ solved }, agent) =>
      solved && shown.agent(agent)
        ? [{ label: agentLabel(agent), estimate: solved, look: agentLook(agent) }]
        : [],
    )
    .sort((a, b) => b.estimate.value - a.estimate.value);
  if (!rows.length) return null;
  const axis = { ...shareAxis(SCORE_TITLES.solved), include: [0, 1] };
  const caption = "Over all the one-player variants, with 95% intervals.";
  const draw = (/** @type {number} */ width, /** @type {number[]} */ [limit]) => ({
    svg: forest(width, { rows: rows.slice(0, ROW_LIMITS[limit]), axis, format: percent }),
    caption,
  });
  return chartCard("Share solved", draw, [limitMenu(rows.length)]);
}

/**
 * The one parameter along which agents of a name are joined: a swept budget, or else the first that
 * is swept.
 * @param {number[]} agents
 */
function sweptKey(agents) {
  const all = agents.map((agent) => figures.agents[agent].params);
  const swept = Object.keys(all[0]).filter((key) =>
    all.some((params) => params[key] !== all[0][key]),
  );
  return swept.find((key) => BUDGETS.includes(key)) ?? swept[0] ?? "";
}

function costCard() {
  const kind = overall.length ? "contest" : "solved";
  const scoreOf = (/** @type {Row} */ row) => figures.scores[rowOfAgent(row)][kind];
  const scored = rowsOf(figures.cost).filter((row) => scoreOf(row) && shown.agent(rowOfAgent(row)));
  const timed = scored.filter((row) => row.ms_per_move > 0);
  if (timed.length < 2) return null;
  const byName = grouped(timed.map(rowOfAgent), (agent) => figures.agents[agent].name);
  const keys = new Map([...byName].map(([name, agents]) => [name, sweptKey(agents)]));
  const members = timed.map((row) => {
    const agent = figures.agents[rowOfAgent(row)];
    const key = keys.get(agent.name) ?? "";
    const place = Number(agent.params[key]);
    return { row, place: place || 0, line: Number.isNaN(place) ? undefined : allBut(agent, key) };
  });
  members.sort((a, b) => a.place - b.place);
  const draw = (/** @type {number} */ width, /** @type {number[]} */ [inElo]) => {
    const inLegend = width < 420 && timed.length <= 10;
    const points = members.map(({ row, line }) => {
      const y = inElo ? estimateOf(row, "elo") : /** @type {Estimate} */ (scoreOf(row));
      const tip = tipOf(
        row.agent,
        withInterval(y, inElo ? signed : percent),
        `${duration(row.ms_per_move)} a move`,
      );
      const label = inLegend ? "" : row.agent;
      return { x: exact(row.ms_per_move), y, tip, label, line, look: agentLook(rowOfAgent(row)) };
    });
    const series = [{ label: "", points, look: { colour: "#b4bbc6", shape: 0 } }];
    const legend = timed.map((row) => ({ label: row.agent, look: agentLook(rowOfAgent(row)) }));
    const x = { title: "CPU time a move", log: true, format: duration };
    const y = inElo ? { title: "Elo", format: signed } : shareAxis(SCORE_TITLES[kind]);
    const untimed = scored.length - timed.length;
    const caption =
      "Over all variants. " +
      "Higher and further left is better. A line joins agents that differ in one parameter." +
      (untimed ? ` ${counted(untimed, "agent is", "agents are")} too quick to time.` : "");
    return { svg: plot(width, { x, y, series, keys: inLegend ? legend : [] }), caption };
  };
  return chartCard("Score against CPU time", draw, [
    { label: "Measure", options: overall.length ? ["Score", "Elo"] : ["Score"] },
  ]);
}

export function strengthSection() {
  if (figures.tuning) return null; // the candidates at the top would be the luckiest
  const options = ratedVariants().map((row) => (row < 0 ? "All variants" : variantLabel(row)));
  const count = ranking.filter(shown.opponent).length;
  const menus = [{ label: "Variant", options }, limitMenu(count)];
  const rated =
    options.length > 0 &&
    count > 1 &&
    shown.matches.some((match) => new Set(agentsOf(match)).size > 1);
  const wins = rated && figures.duels.length ? chartCard("Win matrix", drawWins, menus) : null;
  wins?.classList.toggle("wide", count > 12);
  return section("Strength", [
    wins,
    rated ? chartCard("Ratings", drawRatings, menus) : null,
    solvedCard(),
    costCard(),
    byVariantCard(false),
    byVariantCard(true),
  ]);
}
