// What the experiment found, in plain sentences. Each claim rests on an interval, a test or a verdict.
import {
  agentLabel,
  aligned,
  counted,
  estimateOf,
  figures,
  grouped,
  isShare,
  matches,
  percent,
  plain,
  roundPercent,
  rowsOf,
  shapes,
  total,
  variantLabel,
  withInterval,
  zoneOf,
} from "./data.js";
import { element } from "./dom.js";

/** @import {Band, Estimate, Row} from "./data.js" */

/** The interval of fewer trials is too often narrow by luck. */
const FEWEST_TRIALS = 40;

const STANDINGS = {
  inside: "inside",
  outside: "outside",
  undecided: "neither clearly inside nor outside",
};

/** "a, b and 3 more" @param {string[]} names */
function listed(names) {
  const shown =
    names.length > 3 ? [...names.slice(0, 2), `${plain(names.length - 2)} more`] : names;
  return new Intl.ListFormat("en-GB").format(shown);
}

/** @param {number} count */
const some = (count) => (count ? counted(count, "is", "are") : "none is");

/** @param {Estimate} estimate @param {Band} band */
function standingOf({ low, high }, band) {
  if (low === null) return "undecided";
  if (low >= band.low && high <= band.high) return "inside";
  return high < band.low || low > band.high ? "outside" : "undecided";
}

/** Why variants that look fair may not be. @param {Row[]} rows */
function doubtsAbout(rows) {
  const drawn = rows.filter((row) => row.draw_share > 0.5).map((row) => row.variant);
  return [
    drawn.length ? ` Most trials have no winner on ${listed(drawn)}.` : "",
    figures.duels.length && rows.length
      ? " Unequal agents make a game look fairer than self-play does."
      : "",
  ].join("");
}

function fairnessFinding() {
  const { fair } = figures.design;
  const judged = shapes.filter((row) => row.score_first !== null);
  if (!judged.length || figures.design.searched) return "";
  const band = `${roundPercent(fair.low)} to ${roundPercent(fair.high)}`;
  const judge = (/** @type {Row} */ row) =>
    row.trials < FEWEST_TRIALS ? "undecided" : standingOf(estimateOf(row, "score_first"), fair);
  const groups = grouped(judged, judge);
  const [inside, outside] = [groups.get("inside") ?? [], groups.get("outside") ?? []];
  if (judged.length === 1) {
    const score = estimateOf(judged[0], "score_first");
    const finding = `On ${judged[0].variant} the first player scores ${withInterval(score, percent)}`;
    if (judged[0].trials < FEWEST_TRIALS) return `${finding}, in too few trials to judge fairness.`;
    const standing = STANDINGS[judge(judged[0])];
    return `${finding}, ${standing} the fair band of ${band}.${doubtsAbout(inside)}`;
  }
  const undecided = judged.length - inside.length - outside.length;
  const [worst] = outside.sort(
    (a, b) => Math.abs(b.score_first - 0.5) - Math.abs(a.score_first - 0.5),
  );
  return [
    `Of ${counted(judged.length, "variant")}, ${some(inside.length)} clearly fair`,
    ` (within ${band} for the first player)`,
    outside.length ? `${undecided ? "," : " and"} ${some(outside.length)} clearly not` : "",
    undecided ? ` and ${counted(undecided, "needs", "need")} more trials.` : ".",
    worst ? ` The least fair is ${worst.variant}, at ${percent(worst.score_first)}.` : "",
    doubtsAbout(inside),
  ].join("");
}

function refinementFinding() {
  const zone = zoneOf("gr_swing");
  const measured = shapes.filter((row) => row.gr_swing !== null);
  if (!measured.length || figures.design.searched) return "";
  const gap = (/** @type {number} */ value) => Math.max(zone.low - value, value - zone.high);
  measured.sort((a, b) => gap(a.gr_swing) - gap(b.gr_swing));
  const judge = (/** @type {Row} */ row) => {
    const standing = standingOf(estimateOf(row, "gr_swing"), zone);
    return standing === "inside" && row.measured < FEWEST_TRIALS ? "undecided" : standing;
  };
  const groups = grouped(measured, judge);
  const [inside, undecided] = [groups.get("inside"), groups.get("undecided")].map((rows = []) =>
    rows.map((row) => row.variant),
  );
  const name = `the zone of ${plain(zone.low)} to ${plain(zone.high)}`;
  const value = withInterval(estimateOf(measured[0], "gr_swing"), (number) => number.toFixed(3));
  if (measured.length === 1)
    return `Game refinement is ${value}, ${STANDINGS[judge(measured[0])]} ${name}.`;
  if (inside.length) {
    const others = undecided.length ? ` It may be for ${plain(undecided.length)} more.` : "";
    return `Game refinement is clearly in ${name} for ${listed(inside)}.${others}`;
  }
  if (undecided.length)
    return `Game refinement may be in ${name} for ${listed(undecided)}; more measured trials would tell.`;
  return `No variant's game refinement is in ${name}; the nearest is ${measured[0].variant}, at ${value}.`;
}

function designFindings() {
  const ranked = rowsOf(figures.design.variants);
  if (!figures.design.searched || !ranked.length) return [];
  const count = (/** @type {string} */ verdict) =>
    ranked.filter((row) => row.verdict === verdict).length;
  const flagged = ranked.filter((row) => row.flag).map((row) => variantLabel(row.variant));
  const [best] = ranked;
  const figuresOfBest = figures.design.bands
    .filter(({ measure }) => best[measure] !== null)
    .map(
      ({ measure }) =>
        `${measure} ${withInterval(estimateOf(best, measure), isShare(measure) ? percent : aligned)}`,
    );
  const rank = best.verdict === "inside" ? "best" : "nearest";
  return [
    `Of ${counted(ranked.length, "variant")}, ${some(count("inside"))} inside every band, ` +
      `${plain(count("outside"))} outside one, and ${plain(count("undecided"))} undecided.`,
    figuresOfBest.length
      ? `The ${rank} is ${variantLabel(best.variant)}, with ${listed(figuresOfBest)}.`
      : "",
    flagged.length ? `Fair only by being mostly drawn or capped: ${listed(flagged)}.` : "",
  ];
}

function budgetFinding() {
  const series = [...grouped(rowsOf(figures.design.budgets), (row) => row.series).values()];
  const byWord = grouped(series, ([first]) => first.fairness);
  const clauses = ["holds", "fades", "emerges"]
    .filter((word) => byWord.has(word))
    .map(
      (word) =>
        `${word} on ${listed((byWord.get(word) ?? []).map(([row]) => variantLabel(row.variant)))}`,
    );
  return clauses.length ? `As the players get stronger, fairness ${clauses.join("; it ")}.` : "";
}

function soloFinding() {
  const solvers = figures.scores.flatMap(({ solved }, agent) =>
    solved ? [{ agent, solved }] : [],
  );
  if (!solvers.length) return "";
  const most = solvers.reduce((best, { solved }) => Math.max(best, solved.value), 0);
  if (most === 0) return "No trial of a one-player game was solved.";
  const best = solvers.filter(({ solved }) => solved.value === most);
  const names = listed(best.map(({ agent }) => agentLabel(agent)));
  if (most === 1) return `${names} solved every trial.`;
  const share = withInterval(best[0].solved, percent);
  return best.length < solvers.length
    ? `${names} solved the most trials: ${share}.`
    : `${names} solved ${share} of the trials.`;
}

function progressFinding() {
  const count = (/** @type {string} */ status) =>
    matches.filter((match) => match.status === status).length;
  const of = `of ${counted(matches.length, "match", "matches")}`;
  return [
    count("unfinished")
      ? `Not finished: ${plain(count("unfinished"))} ${of}, so these figures may change.`
      : "",
    count("failed") ? `Failed: ${plain(count("failed"))} ${of}.` : "",
  ]
    .join(" ")
    .trim();
}

function sentences() {
  if (!total(matches.map((match) => match.trials))) return ["No trial has finished yet."];
  return [
    ...designFindings(),
    figures.headline,
    figures.tuning ? "" : soloFinding(),
    ...figures.cost.notes.slice(0, 2),
    ...figures.overall.notes.filter((note) => note.startsWith("A cycle")),
    fairnessFinding(),
    refinementFinding(),
    budgetFinding(),
  ].filter(Boolean);
}

export function findingsSection() {
  const [lead = "", ...rest] = sentences();
  const cautions = [progressFinding(), figures.warnings.replace(/^warning: /gm, "").trim()].filter(
    Boolean,
  );
  return element(
    "section",
    { id: "findings", className: "card", ariaLabel: "Findings" },
    element("p", { className: "lead" }, lead),
    element("ul", {}, ...rest.map((sentence) => element("li", {}, sentence))),
    ...cautions.map((text) => element("p", { className: "caution" }, text)),
  );
}
