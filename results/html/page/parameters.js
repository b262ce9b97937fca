// What each swept parameter does to the score.
import { agentLook, otherLook } from "./canvas.js";
import {
  allBut,
  counted,
  figures,
  grouped,
  matches,
  percent,
  plain,
  withInterval,
} from "./data.js";
import { chartCard, section, tipOf } from "./dom.js";
import { agentsOf, shown } from "./filter.js";
import { fittedApart } from "./labels.js";
import { MOST_WITH_BARS, exact, fairAxis, plot, shareAxis } from "./plot.js";
import { SCORE_TITLES } from "./strength.js";

/** @import {Axis} from "./canvas.js" */
/** @import {Sweep} from "./data.js" */

const MOST_TICKS = 16;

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
  const short = fittedApart(texts, 120);
  if (!numeric || places.length <= MOST_TICKS)
    axis.ticks = places.map((place, i) => [
      place,
      numeric && place >= 1000 ? plain(place) : short[i],
    ]);
  return { axis, places };
}

/**
 * By each value that the filter shows, what else its variants or agents have. Points are joined only
 * where that is the same.
 * @param {Sweep} sweep
 */
function companyOf({ name, parameter, ofAgents }) {
  const listings = ofAgents ? figures.agents : figures.variants;
  const playing = new Set(
    matches.flatMap((match) => (ofAgents ? agentsOf(match) : [match.variant])),
  );
  const rows = [...playing].filter((row) => listings[row]?.name === name);
  const byValue = [...grouped(rows, (row) => `${parameter}=${listings[row].params[parameter]}`)];
  return new Map(
    byValue
      .filter(([, members]) => members.some(ofAgents ? shown.agent : shown.variant))
      .map(([value, members]) => [
        value,
        members
          .map((row) => allBut(listings[row], parameter))
          .sort()
          .join(),
      ]),
  );
}

/** @param {Sweep["lines"][0]} line */
function isLineShown({ label, agent, variant }) {
  if (agent >= 0) return shown.agent(agent);
  if (variant >= 0) return shown.variant(variant);
  const members = figures.variants.flatMap(({ name }, row) => (name === label ? [row] : []));
  return members.length ? members.some(shown.variant) : !shown.hidesVariants;
}

/** @param {Sweep} sweep */
function sweepCard(sweep) {
  const { name, parameter, ofAgents, kind, cut, values } = sweep;
  const company = companyOf(sweep);
  const lines = sweep.lines
    .map((line, index) => ({
      ...line,
      look: line.agent < 0 ? otherLook(index) : agentLook(line.agent),
      points: line.points.filter(([place]) => company.has(values[place])),
    }))
    .filter((line) => line.points.length && isLineShown(line));
  if (!lines.some(({ points }) => points.length > 1)) return null;
  const used = [...new Set(lines.flatMap((line) => line.points.map(([place]) => place)))].sort(
    (a, b) => a - b,
  );
  const { axis, places } = parameterAxis(
    parameter,
    used.map((place) => values[place].slice(parameter.length + 1)),
  );
  const series = lines.map(({ label, look, points }) => ({
    label,
    look,
    dodges: true,
    points: points.map(([place, y]) => ({
      x: exact(places[used.indexOf(place)]),
      y,
      line: company.get(values[place]),
      tip: tipOf(
        `${values[place]}, ${label}`,
        `${withInterval(y, kind === "payoff" ? plain : percent)} in ${counted(y.trials ?? 0, "trial")}`,
      ),
    })),
  }));
  const y = {
    contest: { ...shareAxis(SCORE_TITLES.contest), guide: 0.5, include: [0.45, 0.55] },
    first: fairAxis(),
    solved: shareAxis(SCORE_TITLES.solved),
    payoff: { title: "Mean payoff for a trial", format: plain },
  }[kind];
  const whose = `A line for each ${!ofAgents ? "agent" : lines[0].variant < 0 ? "game" : "variant"}`;
  const crowded = series.flatMap(({ points }) => points).length > MOST_WITH_BARS;
  const caption =
    whose +
    (cut ? ` (the ${kind === "contest" ? "strongest" : "first"} ${lines.length})` : "") +
    `, averaged over all else that varies${crowded ? "" : ", with 95% intervals"}.` +
    (new Set(company.values()).size > 1
      ? " Points that differ in more than this are not joined."
      : "");
  return chartCard(`${name} by ${parameter}`, (width) => ({
    svg: plot(width, { x: axis, y, series }),
    caption,
  }));
}

export function sweepsSection() {
  return section("Parameters", figures.sweeps.map(sweepCard));
}
