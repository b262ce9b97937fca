// Tables that sort. Only a page of rows is in the document at a time.
import { agentLook } from "./canvas.js";
import {
  agentLabel,
  agentRows,
  aligned,
  counted,
  duration,
  figures,
  isShare,
  measureTitle,
  overall,
  percent,
  plain,
  rowsOf,
  signed,
  variantLabel,
  variantRows,
} from "./data.js";
import { designMeasures, rankedVariants } from "./design.js";
import { cardHeader, element, section } from "./dom.js";
import { shown } from "./filter.js";
import { shownShapes } from "./games.js";

/** @import {Format, Row} from "./data.js" */

/** Text has no format. @typedef {[key: string, heading: string, format?: Format]} Column */

const TABLE_PAGE = 25;
const collator = new Intl.Collator("en", { numeric: true });

/** @param {any} value */
const isBlank = (value) => value === null || value === undefined || value === "";

/** A dot in the colour of the agent with this label. @param {string} label */
function swatchOf(label) {
  const swatch = element("i", { className: "swatch" });
  swatch.style.background = agentLook(agentRows.get(label) ?? 0).colour;
  return swatch;
}

/** @param {Row} row @param {Column} column */
function cellOf(row, [key, , format]) {
  if (/(^|_)agent(_.)?$/.test(key) && row[key])
    return element("td", {}, swatchOf(row[key]), row[key]);
  if (!format) return element("td", {}, row[key] ?? "");
  const cell = element("td", { className: "number" }, isBlank(row[key]) ? "–" : format(row[key]));
  const [low, high] = [row[`${key}_low`], row[`${key}_high`]];
  if (!isBlank(low)) cell.append(element("small", {}, `${format(low)} to ${format(high)}`));
  return cell;
}

class SortableTable {
  card;
  #rows;
  #columns;
  #page = 0;
  #body = element("tbody");
  #count = element("span");
  #back = element("button", { onclick: () => this.#show(this.#page - 1) }, "‹ Back");
  #next = element("button", { onclick: () => this.#show(this.#page + 1) }, "Next ›");
  #headings;

  /**
   * A column that applies to no row is left out.
   * @param {string} title
   * @param {Row[]} rows
   * @param {Column[]} columns
   */
  constructor(title, rows, columns) {
    this.#rows = [...rows];
    this.#columns = columns.filter(([key]) => rows.some((row) => !isBlank(row[key])));
    this.#headings = this.#columns.map(([, heading, format], index) => {
      const button = element("button", { onclick: () => this.#sort(index) }, heading);
      return element("th", { scope: "col", className: format ? "number" : "" }, button);
    });
    const table = element(
      "table",
      {},
      element("thead", {}, element("tr", {}, ...this.#headings)),
      this.#body,
    );
    const footer = element(
      "footer",
      { hidden: rows.length <= TABLE_PAGE },
      this.#count,
      this.#back,
      this.#next,
    );
    const header = cardHeader(title, []);
    this.card = element(
      "div",
      { className: "card wide" },
      header,
      element("div", { className: "scroll" }, table),
      footer,
    );
    this.#show(0);
  }

  /** Numbers sort downwards at first, and text upwards. Blanks stay last. @param {number} index */
  #sort(index) {
    const [key, , format] = this.#columns[index];
    const before = this.#headings[index].ariaSort;
    const sign = (before ? before === "ascending" : format) ? -1 : 1;
    for (const heading of this.#headings) heading.ariaSort = null;
    this.#headings[index].ariaSort = sign > 0 ? "ascending" : "descending";
    this.#rows.sort(({ [key]: a }, { [key]: b }) => {
      if (isBlank(a) || isBlank(b)) return Number(isBlank(a)) - Number(isBlank(b));
      return sign * (format ? a - b : collator.compare(a, b));
    });
    this.#show(0);
  }

  /** @param {number} page */
  #show(page) {
    const rows = this.#rows;
    const [first, limit] = [page * TABLE_PAGE, Math.min(rows.length, (page + 1) * TABLE_PAGE)];
    const lineOf = (/** @type {Row} */ row) =>
      element("tr", {}, ...this.#columns.map((column) => cellOf(row, column)));
    this.#body.replaceChildren(...rows.slice(first, limit).map(lineOf));
    const range = rows.length ? `${plain(first + 1)}–${plain(limit)} of ` : "";
    this.#count.textContent = range + counted(rows.length, "row");
    this.#page = page;
    this.#back.disabled = page === 0;
    this.#next.disabled = limit === rows.length;
  }
}

/** @param {string} title @param {Row[]} rows @param {Column[]} columns */
export function tableCard(title, rows, columns, note = "") {
  if (!rows.length) return null;
  const { card } = new SortableTable(title, rows, columns);
  if (note) card.append(element("p", { className: "note" }, note));
  return card;
}

function agentsTable() {
  const ratings = new Map(overall.map((row) => [row.agent, row]));
  const rows = rowsOf(figures.cost)
    .filter((row) => shown.agent(agentRows.get(row.agent) ?? -1))
    .map((row) => ({
      ...ratings.get(row.agent),
      ...row,
      solved: figures.scores[agentRows.get(row.agent) ?? -1].solved?.value,
      ms_per_move: row.ms_per_move || null,
      nodes_per_move: row.nodes_per_move || null,
      playouts_per_move: row.playouts_per_move || null,
    }));
  return tableCard("Agents", rows, [
    ["agent", "Agent"],
    ["elo", "Elo", signed],
    ["score", "Score", percent],
    ["solved", "Solved", percent],
    ["trials", "Trials", plain],
    ["ms_per_move", "CPU a move", duration],
    ["nodes_per_move", "Nodes a move", aligned],
    ["playouts_per_move", "Playouts a move", aligned],
    ["note", "Note"],
  ]);
}

export function peopleSection() {
  const rows = rowsOf(figures.people).filter(
    (row) =>
      shown.variant(variantRows.get(row.variant) ?? -1) &&
      shown.agent(agentRows.get(row.agent) ?? -1),
  );
  /** @type {Column[]} */
  const columns = [
    ["agent", "Person"],
    ["variant", "Variant"],
    ["opponent", "Against"],
    ["games", "Games", plain],
    ["by_seat", "By seat"],
    ["wins", "Wins", plain],
    ["draws", "Draws", plain],
    ["score", "Score", percent],
    ["payoff", "Payoff", aligned],
    ["length_mean", "Length", aligned],
    ["swing_mean", "Swings", aligned],
    ["gr_swing", "Refinement", aligned],
  ];
  const note = figures.people.notes.join(" ");
  return section("People", [tableCard("Games of people", rows, columns, note)]);
}

function variantsTable() {
  /** @type {Column[]} */
  const columns = [
    ["variant", "Variant"],
    ["trials", "Trials", plain],
    ["self_play_first", "First player", percent],
    ["self_play_agent", "In self-play of"],
    ["fair", "Fair"],
    ["advantage", "First move, in Elo", signed],
    ["solved_share", "Solved", percent],
    ["draw_share", "Draws", percent],
    ["length_mean", "Length", aligned],
    ["swing_mean", "Swings", aligned],
    ["branching_mean", "Branching", aligned],
    ["gr_swing", "Refinement by swings", aligned],
    ["gr_board", "Refinement by branching", aligned],
  ];
  const note = [...figures.shapes.notes, "The other figures pool all of a variant's trials."];
  return tableCard(
    "Variants",
    shownShapes(),
    columns,
    note.join(" ").replace("First %", "First player"),
  );
}

function designTable() {
  const rows = rankedVariants().map((row) => ({
    ...row,
    variant: variantLabel(row.variant),
  }));
  /** @type {Column[]} */
  const measures = designMeasures.map((name) => [
    name,
    measureTitle(name),
    isShare(name) ? percent : aligned,
  ]);
  return tableCard(
    "Design",
    rows,
    [
      ["rank", "Rank", plain],
      ["variant", "Variant"],
      ["verdict", "Verdict"],
      ["flag", "Flag"],
      ["fairness", "Fairness"],
      ["trials", "Trials", plain],
      ...measures,
    ],
    "A measure with a band is that of the match that fits it worst. " +
      "Any other is the mean of the matches.",
  );
}

function matchesTable() {
  const allDone = shown.matches.every((match) => match.status === "done");
  const rows = shown.matches.map((match) => ({
    ...match,
    variant: variantLabel(match.variant),
    agent_a: agentLabel(match.agent_a),
    agent_b: [match.agent_b, ...(match.more_agents ?? [])].map(agentLabel).join(", "),
    status: allDone ? "" : match.status,
    ...(match.agent_b === null && {
      wins_a: null,
      draws: null,
      wins_b: null,
      score_a: null,
      score_a_low: null,
    }),
  }));
  return tableCard("Matches", rows, [
    ["match", "Match", String],
    ["variant", "Variant"],
    ["agent_a", "A"],
    ["agent_b", shown.matches.some((match) => match.more_agents?.length) ? "Others" : "B"],
    ["trials", "Trials", plain],
    ["wins_a", "Wins", plain],
    ["draws", "Draws", plain],
    ["wins_b", "Losses", plain],
    ["score_a", "Score of A", percent],
    ["payoff_a", "Payoff of A", aligned],
    ["solved_share", "Solved", percent],
    ["solved_length_mean", "Solution", aligned],
    ["score_first", "First player", percent],
    ["length_mean", "Length", aligned],
    ["swing_mean", "Swings", aligned],
    ["points_a", "Points of A", aligned],
    ["verdict", "Verdict"],
    ["status", "Status"],
  ]);
}

/**
 * @param {string} title
 * @param {import("./data.js").Table} table with the columns of /seats or /entrants
 */
function sharesTable(title, table) {
  const rows = rowsOf(table)
    .filter((row) => shown.match(row.match))
    .map((row) => ({
      ...row,
      variant: variantLabel(row.variant),
      agent: agentLabel(row.agent),
      forfeits: row.forfeits || null,
    }));
  return tableCard(title, rows, [
    ["match", "Match", String],
    ["variant", "Variant"],
    ["agent", "Agent"],
    ["seat", "Seat", String],
    ["payoff", "Payoff", aligned],
    ["win_share", "Best alone", percent],
    ["forfeits", "Forfeits", plain],
  ]);
}

function conceptsTable() {
  const [names, ...all] = figures.concepts.columns;
  const variants = all.filter(
    ([label]) => !variantRows.has(label) || shown.variant(variantRows.get(label) ?? -1),
  );
  const rows = (names?.[1] ?? []).map((concept, row) => {
    const values = variants.map(([, texts]) => parseFloat(texts[row].replaceAll(",", "")));
    return {
      concept,
      meaning: figures.concepts.meanings[row],
      ...values.map((value) => (Number.isNaN(value) ? null : value)),
    };
  });
  /** @type {Column[]} */
  const columns = variants.map(([label], index) => [String(index), label, aligned]);
  return tableCard("Concepts", rows, [["concept", "Concept"], ["meaning", "Meaning"], ...columns]);
}

export function tablesSection() {
  return section("Tables", [
    designTable(),
    agentsTable(),
    variantsTable(),
    matchesTable(),
    sharesTable("Entrants", figures.payoffs.entrants),
    sharesTable("Seats", figures.payoffs.seats),
    conceptsTable(),
  ]);
}
