// What the log says of the player.

import { GOALS, button, call, capitalised, figure, make } from "./common.js";

/** @typedef {import("./common.js").Estimate} Estimate */

/**
 * @typedef {object} Attempts
 * @property {string} mode
 * @property {string} time
 * @property {string} goal
 * @property {number} steps
 * @property {number} attempts
 * @property {number} [left] Of a set: the problems that were not attempted.
 * @property {number} solved
 * @property {Estimate} share
 * @property {Estimate} seconds
 */

/**
 * @typedef {object} Games
 * @property {string} level
 * @property {number} games
 * @property {number} won
 * @property {number} matches
 * @property {number} matches_won
 * @property {Estimate} share
 * @property {Estimate} tspins_per_minute
 */

/** @typedef {(value: number) => string} Format */

const MOST_CHARTED = 30;

/** @type {Format} */
const percent = (value) => `${Math.round(100 * value)}%`;
/** @type {Format} */
const seconds = (value) => `${value.toFixed(1)} s`;
/** @type {Format} */
const rate = (value) => value.toFixed(2);

/**
 * @param {Estimate} estimate
 * @param {Format} format
 */
function range({ low, high }, format) {
  return low === null || high === null ? "" : `${format(low)} to ${format(high)}`;
}

/**
 * @param {Estimate} estimate
 * @param {Format} format
 */
function valueWithRange(estimate, format) {
  if (estimate.value === null) return "–";
  const limits = range(estimate, format);
  return make("span", format(estimate.value), make("span.quiet.small", limits && ` (${limits})`));
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, `${value}`);
  element.append(...children);
  return element;
}

/**
 * A dot with its interval for each of the latest sets.
 * @param {string} title
 * @param {Attempts[]} sets
 * @param {{key: "share" | "seconds", top: number, format: Format}} axis
 */
function chart(title, sets, { key, top, format }) {
  const [left, right, ceiling, floor] = [52, 470, 10, 150];
  /** @param {number} value */
  const height = (value) => floor - (floor - ceiling) * Math.min(value / top, 1);
  const svg = shape("svg", { viewBox: "0 0 480 175", role: "img", "aria-label": title });
  for (const value of [0, top / 2, top]) {
    const y = height(value);
    svg.append(
      shape("line", { class: "grid", x1: left, x2: right, y1: y, y2: y }),
      shape("text", { x: left - 8, y: y + 4, "text-anchor": "end" }, format(value)),
    );
  }
  const latest = sets.slice(-MOST_CHARTED);
  latest.forEach((set, index) => {
    const { value, low, high } = set[key];
    const x = left + ((right - left) * (index + 0.5)) / latest.length;
    const number = sets.length - latest.length + index + 1;
    if (latest.length <= 15 || number % 2 === 0)
      svg.append(shape("text", { x, y: floor + 20, "text-anchor": "middle" }, `${number}`));
    if (value === null) return;
    const ends = { x1: x, x2: x, y1: height(low ?? value), y2: height(high ?? value) };
    svg.append(
      shape(
        "g",
        { class: `mode-${set.mode}`, fill: "currentColor" },
        shape("title", {}, `Set ${number}, ${set.left ? "unfinished " : ""}${set.mode}: ${format(value)}`),
        shape("line", { ...ends, stroke: "currentColor", "stroke-width": 3, opacity: 0.5 }),
        shape("circle", { cx: x, cy: height(value), r: 5, class: set.left ? "unfinished" : "" }),
      ),
    );
  });
  return make("div.panel.stack.tight", make("h3", title), svg);
}

/**
 * @param {string} id
 * @param {string[]} headings
 * @param {(Node | string)[][]} rows
 */
function table(id, headings, rows) {
  const head = make("tr", ...headings.map((heading) => make("th", heading)));
  const body = rows.map((cells) => make("tr", ...cells.map((cell) => make("td", cell))));
  return make(`div#${id}.panel.scrolls`, make("table", head, ...body));
}

/** @param {Attempts} attempts */
function modeCard({ mode, solved, attempts, share, seconds: time }) {
  /** @type {(label: string, estimate: Estimate, format: Format) => HTMLElement} */
  const column = (label, estimate, format) =>
    make(
      "div",
      figure(label, estimate.value === null ? "–" : format(estimate.value)),
      make("p.quiet.small", range(estimate, format) || "\u00a0"),
    );
  return make(
    `div#total-${mode}.panel.stack`,
    make(
      "div.row.apart",
      make(`strong.mode-${mode}`, `● ${capitalised(mode)}`),
      make("span.quiet", `${solved} of ${attempts}`),
    ),
    make("div.row.even", column("Solved", share, percent), column("Time to solve", time, seconds)),
  );
}

/** @param {Attempts[]} sets */
function setSections(sets) {
  const slowest = Math.max(...sets.map((set) => set.seconds.value ?? 0), 1);
  const rows = sets.map((set, index) => [
    `${index + 1}`,
    new Date(set.time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" }),
    make(`span.mode-${set.mode}`, capitalised(set.mode)),
    `${GOALS[set.goal]}, ${set.steps}-step`,
    set.left
      ? `Unfinished: ${set.solved} solved, ${set.attempts} of ${set.attempts + set.left} tried`
      : `${set.solved} of ${set.attempts}`,
    valueWithRange(set.share, percent),
    valueWithRange(set.seconds, seconds),
  ]);
  return [
    make(
      "div.cards",
      chart("Share solved, by set", sets, { key: "share", top: 1, format: percent }),
      chart("Time to solve, by set", sets, {
        key: "seconds",
        top: 2 * Math.ceil(0.75 * slowest),
        format: seconds,
      }),
    ),
    table(
      "sets",
      ["Set", "Begun", "Mode", "Problems", "Solved", "Share", "Time to solve"],
      rows.reverse(),
    ),
  ];
}

/** @param {Games[]} levels */
function levelTable(levels) {
  const rows = levels.map((level) => [
    capitalised(level.level),
    `${level.matches_won} of ${level.matches}`,
    `${level.won} of ${level.games}`,
    valueWithRange(level.share, percent),
    valueWithRange(level.tspins_per_minute, rate),
  ]);
  return table(
    "levels",
    ["Opponent", "Matches won", "Games won", "Share", "T-spins a minute"],
    rows,
  );
}

/** @param {import("./common.js").Screen} screen */
export async function showProgress({ root, player, signal, goHome }) {
  /** @type {{modes: Attempts[], sets: Attempts[], levels: Games[]}} */
  const { modes, sets, levels } = await call("progress", { player });
  if (signal.aborted) return;
  const isEmpty = sets.length + levels.length === 0;
  root.replaceChildren(
    make(
      "div#report.stack",
      make(
        "div.row.apart",
        make("h2", `Progress of ${player}`),
        make("span.quiet.small", isEmpty ? "" : "Ranges and bars are 95% intervals."),
      ),
      ...(isEmpty
        ? [
            make("p.quiet", "Nothing is recorded under this name yet."),
            make("div", button(".primary", "Practise", goHome)),
          ]
        : []),
      ...(sets.length ? [make("div.cards", ...modes.map(modeCard)), ...setSections(sets)] : []),
      levels.length ? levelTable(levels) : "",
    ),
  );
}
