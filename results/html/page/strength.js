// Who is stronger, at what cost, and what each swept parameter does.
import { COLOURS, fitted } from "./canvas.js";
import {
  agentLabel,
  agentRows,
  counted,
  duration,
  estimateOf,
  figures,
  grouped,
  matches,
  overall,
  percent,
  plain,
  rowsOf,
  signed,
  variantLabel,
  withInterval,
} from "./data.js";
import { chartCard, section, tipOf } from "./dom.js";
import { forest, heatMap } from "./grids.js";
import { MOST_WITH_BARS, exact, fairAxis, plot, seriesOf, shareAxis } from "./plot.js";

/** @import {Axis} from "./canvas.js" */
/** @import {Duel, Estimate, Row, ScoreKind, Sweep} from "./data.js" */

const ROW_LIMITS = [16, 200];
const MOST_TICKS = 16;

/** @type {Record<ScoreKind, string>} */
const SCORE_TITLES = { contest: "Score", first: "First player's score", solved: "Share solved" };

const ranking = overall.map((row) => agentRows.get(row.agent) ?? -1);
const ratingsByVariant = grouped(rowsOf(figures.ratings), (row) => row.variant);
const ratedVariants = [...ratingsByVariant.keys()];
const variantMenu = {
  label: "Variant",
  options: ["All variants", ...ratedVariants.map(variantLabel)],
};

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
  return matches
    .filter(
      (match) =>
        match.variant === variant && match.agent_a !== match.agent_b && match.score_a !== null,
    )
    .map((match) => {
      const { value, low, high } = estimateOf(match, "score_a");
      return [match.agent_a, match.agent_b, value, low, high, match.trials, match.significant];
    });
}

/**
 * The strongest agents. The champion of a gauntlet is among them, whatever its rank.
 * @param {Duel[]} duels
 * @param {number} limit
 */
function leadersOf(duels, limit) {
  const appearances = grouped(
    duels.flatMap(([a, b]) => [a, b]),
    (agent) => agent,
  );
  const players = ranking.filter((agent) => appearances.has(agent));
  return players.filter(
    (agent, rank) => rank < limit || appearances.get(agent)?.length === duels.length,
  );
}

/** @param {number} width @param {number[]} chosen */
function drawWins(width, [variant, limit]) {
  const duels = variant ? duelsOn(ratedVariants[variant - 1]) : figures.duels;
  const agents = leadersOf(duels, ROW_LIMITS[limit]);
  const places = new Map(agents.map((agent, place) => [agent, place]));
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
      .filter(() => places.has(a) && places.has(b))
      .map(({ own, other, score }) => ({
        row: places.get(own) ?? 0,
        column: places.get(other) ?? 0,
        value: score.value,
        marked: Boolean(winner),
        tip: tipOf(
          `${agentLabel(own)} against ${agentLabel(other)}`,
          `${withInterval(score, percent)} in ${counted(trials, "trial")}`,
        ),
      }));
  });
  const labels = agents.map(agentLabel);
  const caption =
    "Row against column, in percent; a draw is half. * is significant (5%, Holm-corrected)." +
    (cells.length < agents.length * (agents.length - 1) ? " Empty where two never met." : "");
  return { svg: heatMap(width, { rows: labels, columns: labels, cells }), caption };
}

/** @param {number} width @param {number[]} chosen */
function drawRatings(width, [variant, limit]) {
  /** @type {Row[]} */
  const rated = variant
    ? (ratingsByVariant.get(ratedVariants[variant - 1]) ?? [])
        .map((row) => /** @type {Row} */ ({ ...row, agent: agentLabel(row.agent) }))
        .sort((a, b) => a.group - b.group || b.elo - a.elo)
    : overall;
  const rows = rated.slice(0, ROW_LIMITS[limit]).map((row) => ({
    label: row.agent,
    estimate: estimateOf(row, "elo"),
    colour: COLOURS[row.group % COLOURS.length],
    note: row.note,
  }));
  const groups = rated.some((row) => row.group > 0)
    ? " Each colour is a group that never met the others."
    : "";
  const guesses = rated.some((row) => row.prior) ? " Perfect scores make some gaps a guess." : "";
  const source = variant ? "this variant's matches" : "all the matches";
  const caption = `From one fit of ${source}, about a mean of 0, with 95% intervals.${groups}${guesses}`;
  const axis = { title: "Elo", format: signed, guide: rows.length < rated.length ? undefined : 0 };
  return { svg: forest(width, { rows, axis }), caption };
}

/** Each agent's score on each variant, or the share that it solved. @param {boolean} solo */
function byVariantCard(solo) {
  const scores = solo
    ? matches
        .filter((match) => match.solved_share !== null)
        .map((match) => ({
          agent: match.agent_a,
          variant: match.variant,
          score: match.solved_share,
          trials: match.trials,
        }))
    : [...ratingsByVariant.values()].flat();
  const players = new Set(scores.map((row) => row.agent));
  const agents = (solo ? [...players] : ranking.filter((agent) => players.has(agent))).slice(0, 30);
  const all = [...new Set(scores.map((row) => row.variant))];
  const variants = all.slice(0, 24);
  if (variants.length < 2) return null;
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
  const map = { rows: agents.map(agentLabel), columns: variants.map(variantLabel), cells };
  return chartCard(solo ? "Solved on each variant" : "Score on each variant", (width) => ({
    svg: heatMap(width, map),
    caption,
  }));
}

function solvedCard() {
  const rows = figures.scores
    .flatMap(({ solved }, agent) =>
      solved ? [{ label: agentLabel(agent), estimate: solved }] : [],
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

function costCard() {
  const kind = overall.length ? "contest" : "solved";
  const scoreOf = (/** @type {Row} */ row) => figures.scores[agentRows.get(row.agent) ?? -1][kind];
  const scored = rowsOf(figures.cost).filter(scoreOf);
  const timed = scored
    .filter((row) => row.ms_per_move > 0)
    .sort((a, b) => a.ms_per_move - b.ms_per_move);
  if (timed.length < 2) return null;
  const byName = grouped(timed, (row) => figures.agents[agentRows.get(row.agent) ?? -1].name);
  const draw = (/** @type {number} */ width, /** @type {number[]} */ [inElo]) => {
    const pointOf = (/** @type {Row} */ row) => {
      const y = inElo ? estimateOf(row, "elo") : /** @type {Estimate} */ (scoreOf(row));
      const tip = tipOf(
        row.agent,
        withInterval(y, inElo ? signed : percent),
        `${duration(row.ms_per_move)} a move`,
      );
      return { x: exact(row.ms_per_move), y, tip, label: row.agent };
    };
    const groups = new Map([...byName].map(([name, rows]) => [name, rows.map(pointOf)]));
    const series = seriesOf(groups).map((one) => ({
      ...one,
      joined: one.label !== "" && one.points.length <= 8,
    }));
    const x = { title: "CPU time a move", log: true, format: duration };
    const y = inElo ? { title: "Elo", format: signed } : shareAxis(SCORE_TITLES[kind]);
    const untimed = scored.length - timed.length;
    const caption =
      "Higher and further left is better." +
      (untimed ? ` ${counted(untimed, "agent is", "agents are")} too quick to time.` : "");
    return { svg: plot(width, { x, y, series, legend: timed.length > 12 }), caption };
  };
  return chartCard("Score against CPU time", draw, [
    { label: "Measure", options: overall.length ? ["Score", "Elo"] : ["Score"] },
  ]);
}

export function strengthSection() {
  if (figures.tuning) return null; // the candidates at the top would be the luckiest
  const menus = [variantMenu, limitMenu(overall.length)];
  const rated = overall.length > 0;
  return section("Strength", [
    rated ? chartCard("Win matrix", drawWins, menus) : null,
    rated ? chartCard("Ratings", drawRatings, menus) : null,
    solvedCard(),
    costCard(),
    byVariantCard(false),
    byVariantCard(true),
  ]);
}

/**
 * An axis for a parameter's values: by size if they are numbers, on a log scale if they span much.
 * @param {string} title
 * @param {string[]} texts
 */
export function parameterAxis(title, texts) {
  const numbers = texts.map((text) => (text === "" ? NaN : Number(text)));
  const numeric = numbers.every(Number.isFinite);
  const places = numeric ? numbers : texts.map((_, index) => index);
  const [least, most] = [Math.min(...places), Math.max(...places)];
  const gaps = places.slice(1).map((place, index) => place - places[index]);
  const even = gaps.every((gap) => Math.abs(gap - gaps[0]) < 1e-9);
  /** @type {Axis} */
  const axis = {
    title,
    log: numeric && !even && least > 0 && most >= 8 * least,
    include: numeric ? [] : [-0.3, most + 0.3],
  };
  if (!numeric || places.length <= MOST_TICKS)
    axis.ticks = places.map((place, i) => [
      place,
      numeric && place >= 1000 ? plain(place) : fitted(texts[i], 120),
    ]);
  return { axis, places };
}

/** @param {Sweep} sweep */
function sweepCard({ name, parameter, ofAgents, kind, cut, values, lines }) {
  const used = [...new Set(lines.flatMap((line) => line.points.map(([place]) => place)))].sort(
    (a, b) => a - b,
  );
  const { axis, places } = parameterAxis(
    parameter,
    used.map((place) => values[place].slice(parameter.length + 1)),
  );
  const series = lines.map(({ label, points }) => ({
    label,
    joined: true,
    dodges: true,
    points: points.map(([place, y]) => ({
      x: exact(places[used.indexOf(place)]),
      y,
      tip: tipOf(
        `${values[place]}, ${label}`,
        `${withInterval(y, percent)} in ${counted(y.trials ?? 0, "trial")}`,
      ),
    })),
  }));
  const y = {
    contest: { ...shareAxis(SCORE_TITLES.contest), guide: 0.5, include: [0.45, 0.55] },
    first: fairAxis(),
    solved: shareAxis(SCORE_TITLES.solved),
  }[kind];
  const whose =
    lines.length === 1 ? `For ${lines[0].label}` : `A line for each ${ofAgents ? "game" : "agent"}`;
  const crowded = series.flatMap(({ points }) => points).length > MOST_WITH_BARS;
  const caption =
    whose +
    (cut ? ` (the ${kind === "contest" ? "strongest" : "first"} ${lines.length})` : "") +
    `, averaged over all else that varies${crowded ? "" : ", with 95% intervals"}.`;
  return chartCard(`${name} by ${parameter}`, (width) => ({
    svg: plot(width, { x: axis, y, series }),
    caption,
  }));
}

export function sweepsSection() {
  return section("Parameters", figures.sweeps.map(sweepCard));
}
