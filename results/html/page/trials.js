// A few trials to step through, with the lead beside the board.
/// <reference path="../board.js" />
/* global BoardView */
import {
  COLOURS,
  Canvas,
  FAINT,
  INK,
  agentLook,
  drawAcross,
  drawUp,
  otherLook,
  scaleOf,
} from "./canvas.js";
import { agentLabel, counted, figures, plain, variantLabel } from "./data.js";
import { cardHeader, chartHolder, element, layOut, menuOf, saveButton, section } from "./dom.js";
import { shown } from "./filter.js";
import { fittedApart } from "./labels.js";

/** @import {Trial} from "./data.js" */

const SWING = { colour: INK, shape: 3, hollow: true };
const TWIN = { colour: "#9aa3b0", shape: 1 };
const MILLISECONDS_A_MOVE = 450;

/** @param {Trial} trial */
function namesOf({ agents }) {
  const seatText = (/** @type {number} */ seat) =>
    agents.length > 2 ? `seat ${seat}` : ["first", "second"][seat];
  const hasTwin = (/** @type {number} */ agent) =>
    agents.indexOf(agent) < agents.lastIndexOf(agent);
  return agents.map(
    (agent, seat) => agentLabel(agent) + (hasTwin(agent) ? ` (${seatText(seat)})` : ""),
  );
}

/**
 * By seat. An agent's second seat is grey, but twins at a larger table get looks of their own.
 * @param {Trial} trial
 */
const looksOf = ({ agents }) =>
  agents.length > 2 && new Set(agents).size < agents.length
    ? agents.map((_, seat) => otherLook(seat))
    : agents.map((agent, seat) => (agents.indexOf(agent) < seat ? TWIN : agentLook(agent)));

/** To paste into a shell. @param {Trial} trial */
function replayCommand({ match, trial }) {
  const quoted = figures.fileWords.map((word) =>
    /^[\w./+,:@-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`,
  );
  return `marathon replay ${quoted.join(" ")} --match ${match} --trial ${trial}`;
}

/** @param {string} command */
function commandLine(command) {
  const code = element("code", {}, command);
  const onclick = () => {
    getSelection()?.selectAllChildren(code);
    navigator.clipboard?.writeText(command).catch(() => {}); // it stays selected, to copy by hand
  };
  return element("span", { className: "command" }, code, element("button", { onclick }, "Copy"));
}

/** The moves made up to each step, without those of chance. @param {Trial} trial */
function pliesOf({ steps }) {
  let plies = 0;
  return steps.map((step) => (plies += Number(step.player >= 0)));
}

/** @param {Trial} trial @param {number} index @returns {BoardPosition} */
function positionAt({ steps }, index) {
  const pieces = new Map(
    steps.slice(0, index + 1).flatMap((step) => step.pieces.map((piece) => [piece[0], piece])),
  );
  return {
    pieces: [...pieces.values()].filter((piece) => piece.length === 4),
    text: steps[index].text,
  };
}

/** @param {Trial} trial */
function resultOf(trial) {
  const { outcome, end, length, swings, board } = trial;
  const solo = outcome > 0 ? "Solved" : "Ended";
  const takings = trial.payoffs?.map(
    (payoff, seat) => `${namesOf(trial)[seat]} got ${plain(payoff)}`,
  );
  const won = outcome ? `${namesOf(trial)[Number(outcome < 0)]} won` : "Drawn";
  const result = takings?.join(", ") ?? (board.players === 1 ? solo : won);
  const excitement = swings < 0 ? "" : `, with ${counted(swings, "swing")}`;
  return `${result} after ${counted(length, "move")}${end && ` (${end})`}${excitement}.`;
}

/** @param {Trial} trial @param {number} index */
function describeStep(trial, index) {
  const { move, player, score, swing } = trial.steps[index];
  const mover =
    player < 0 ? "Chance gives" : `${pliesOf(trial)[index]}. ${namesOf(trial)[player]} plays`;
  const points = score
    ? ` · score ${score.slice(0, trial.board.players).map(plain).join(" to ")}`
    : "";
  return (
    (move ? `${mover} ${move.text}` : "Start") + points + (swing ? " · the lead changes hands" : "")
  );
}

/**
 * The lead by move: with one player the score, and with more than two a line for each seat.
 * Null if the trial has neither.
 * @param {Trial} trial
 * @param {number} width
 * @param {(index: number) => void} onPick
 */
function leadCurve(trial, width, onPick) {
  const duel = trial.board.players === 2;
  const many = trial.board.players > 2;
  const plies = pliesOf(trial);
  const points = trial.steps.flatMap(({ value, values, score, swing }, index) => {
    const height = many ? values && Math.max(...values) : duel ? value : score?.[0];
    return typeof height === "number" ? [{ index, ply: plies[index], height, swing }] : [];
  });
  if (points.length < 2) return null;
  const top = 6 + 17 * Math.max(2, trial.board.players);
  const frame = { left: 50, right: width - 14, top, bottom: top + (width < 420 ? 200 : 260) };
  const canvas = new Canvas({ width, height: frame.bottom + 44 });
  const x = { title: "Move", whole: true, limits: [0, Math.max(1, trial.length)] };
  const y =
    duel || many
      ? {
          title: many ? "Value for each seat" : "Lead of the first player",
          include: [-1, 1],
          guide: 0,
        }
      : { title: "Score" };
  const across = scaleOf(x, x.limits, [frame.left, frame.right]);
  const up = scaleOf(
    y,
    points.map((point) => point.height),
    [frame.bottom, frame.top],
  );
  drawAcross(canvas, frame, x, across);
  drawUp(canvas, frame, y, up);
  const line = points.map(({ ply, height }) => [across.at(ply), up.at(height)]);
  if (duel) shadeLeads(canvas, line, up.at(0), looksOf(trial));
  (many ? looksOf(trial) : [{ colour: INK }]).forEach(({ colour }, seat) => {
    const own = points.map(({ index, ply, height }) => [
      across.at(ply),
      up.at(trial.steps[index].values?.[seat] ?? height),
    ]);
    canvas.curve(own, { stroke: colour, "stroke-width": 1.8 });
  });
  points.forEach(({ swing }, i) => swing && canvas.marker(line[i], SWING));
  fittedApart(namesOf(trial), width - 140).forEach((name, player) => {
    canvas.marker([frame.left + 5, 9 + 17 * player], looksOf(trial)[player]);
    canvas.text([frame.left + 16, 9 + 17 * player], name);
  });
  if (trial.swings > 0) {
    canvas.marker([frame.right - 46, 9], SWING);
    canvas.text([frame.right, 9], "swing", { anchor: "end", fill: FAINT });
  }
  const cursor = canvas.line([0, frame.top], [0, frame.bottom], {
    class: "transient",
    stroke: "#c2356f",
    "stroke-width": 2,
  });
  canvas.svg.setAttribute("aria-label", y.title);
  canvas.svg.addEventListener("click", (event) => {
    const { left } = canvas.svg.getBoundingClientRect();
    const gaps = line.map(([place]) => Math.abs(place - (event.clientX - left)));
    onPick(points[gaps.reduce((best, gap, i) => (gap < gaps[best] ? i : best), 0)].index);
  });
  const moveTo = (/** @type {number} */ index) =>
    cursor.setAttribute("transform", `translate(${across.at(plies[index])})`);
  return { svg: canvas.svg, moveTo };
}

/**
 * Colours the area under the curve by who is ahead.
 * @param {Canvas} canvas
 * @param {number[][]} line
 * @param {number} level
 * @param {{colour: string}[]} looks
 */
function shadeLeads(canvas, line, level, looks) {
  const crossed = line.flatMap(([x, y], i) => {
    const [lastX, lastY] = line[Math.max(0, i - 1)];
    const crosses = (lastY - level) * (y - level) < 0;
    return crosses
      ? [
          [lastX + ((x - lastX) * (level - lastY)) / (y - lastY), level],
          [x, y],
        ]
      : [[x, y]];
  });
  [Math.min, Math.max].forEach((clamp, player) => {
    const side = crossed.map(([x, y]) => [x, clamp(y, level)]);
    const outline = [[line[0][0], level], ...side, [line[line.length - 1][0], level]];
    canvas.curve(outline, { fill: looks[player].colour, "fill-opacity": 0.28 });
  });
}

class TrialViewer {
  card;
  #board = element("div", { className: "stage" });
  #curve = chartHolder((width) => this.#drawCurve(width));
  #save = saveButton("Lead", (width) => ({
    svg: /** @type {SVGSVGElement} */ (leadCurve(this.#trial, width, () => {})?.svg),
    caption: resultOf(this.#trial),
    words: [
      variantLabel(this.#trial.variant),
      `match ${this.#trial.match} trial ${this.#trial.trial}`,
    ],
  }));
  #trial;
  /** @type {(index: number) => void} */
  #moveCursor = () => {};
  #status = element("p", { className: "status", ariaLive: "polite" });
  #caption = element("figcaption");
  #slider = element("input", {
    type: "range",
    min: "0",
    ariaLabel: "Step",
    oninput: () => this.#jump(this.#index),
  });
  #play = element("button", { className: "play", onclick: () => this.#setPlaying(!this.#timer) });
  #timer = 0;
  /** @type {(index: number) => void} */
  #draw = () => {};

  /** @param {Trial[]} trials */
  constructor(trials) {
    const options = trials.map(
      (trial) =>
        `${variantLabel(trial.variant)}: ${namesOf(trial).join(" v ")}` +
        (trial.why && ` (${trial.why})`),
    );
    const menu = menuOf("Move by move", { label: "Trial", options }, () =>
      this.#open(trials[menu.selectedIndex]),
    );
    /** @param {string} text @param {string} title @param {number} steps */
    const button = (text, title, steps) =>
      element(
        "button",
        { title, ariaLabel: title, onclick: () => this.#jump(this.#index + steps) },
        text,
      );
    const buttons = [button("«", "Start", -Infinity), button("‹", "Back", -1), this.#play];
    buttons.push(button("›", "Forward", 1), button("»", "End", Infinity));
    const controls = element("div", { className: "controls" }, ...buttons, this.#slider);
    const panes = element("div", { className: "panes" }, this.#board, this.#curve);
    const header = cardHeader("Move by move", [menu, this.#save]);
    this.card = element(
      "figure",
      { className: "card wide", tabIndex: 0 },
      header,
      panes,
      controls,
      this.#status,
      this.#caption,
    );
    this.card.addEventListener("keydown", ({ key, target }) => {
      const steps = { ArrowLeft: -1, ArrowRight: 1 }[key];
      if (steps && target !== this.#slider && target !== menu) this.#jump(this.#index + steps);
    });
    this.#curve.classList.add("lead-curve");
    this.#trial = trials[menu.selectedIndex];
    this.#open(this.#trial);
  }

  /** @param {number} width */
  #drawCurve(width) {
    const curve = leadCurve(this.#trial, width, (index) => this.#jump(index));
    this.#curve.replaceChildren(curve?.svg ?? "");
    this.#curve.hidden = this.#save.hidden = !curve;
    this.#moveCursor = (index) => curve?.moveTo(index);
    this.#moveCursor(this.#index);
  }

  get #index() {
    return Number(this.#slider.value);
  }

  /** @param {Trial} trial */
  #open(trial) {
    const view = new BoardView(this.#board, trial.board);
    this.#trial = trial;
    looksOf(trial).forEach(({ colour }, seat) =>
      this.#board.style.setProperty(`--agent${seat}`, colour),
    );
    // Colours past the palette may be close, so the second seat gets rings.
    this.#board.classList.toggle("ringed", Math.max(...trial.agents) >= COLOURS.length);
    this.#slider.max = String(trial.steps.length - 1);
    this.#curve.hidden = false;
    layOut(this.#curve);
    const unjudged = trial.unjudged ? "The referee is too slow to draw the lead here. " : "";
    this.#caption.replaceChildren(
      `${variantLabel(trial.variant)}: ${resultOf(trial)} ${unjudged}`,
      commandLine(replayCommand(trial)),
    );
    this.#draw = (index) => {
      const swapped = trial.steps.slice(0, index + 1).some((step) => step.move?.swap);
      view.show(positionAt(trial, index), { last: trial.steps[index].move, swapped });
      this.#moveCursor(index);
      this.#status.textContent = describeStep(trial, index);
    };
    this.#jump(Infinity);
  }

  /** @param {number} index */
  #show(index) {
    this.#slider.value = String(Math.max(0, Math.min(index, Number(this.#slider.max))));
    this.#draw(this.#index);
  }

  /** @param {number} index */
  #jump(index) {
    this.#setPlaying(false);
    this.#show(index);
  }

  /** @param {boolean} playing */
  #setPlaying(playing) {
    const atEnd = () => this.#slider.value === this.#slider.max;
    clearInterval(this.#timer);
    this.#timer = 0;
    this.#play.textContent = playing ? "Pause" : "Play";
    if (!playing) return;
    if (atEnd()) this.#show(0);
    const advance = () => (atEnd() ? this.#setPlaying(false) : this.#show(this.#index + 1));
    this.#timer = window.setInterval(advance, MILLISECONDS_A_MOVE);
  }
}

export function trialsSection() {
  const { refusals, plugins, tooSlow } = figures.showcase;
  const trials = figures.showcase.trials.filter((trial) => shown.match(trial.match));
  const reasons = [
    tooSlow
      ? 'Some trials are too slow to replay here. With keep = "moves" no agent plays again.'
      : "",
    refusals.length ? `Left out: ${refusals[0]}.` : "",
    refusals.length && plugins
      ? "The file's plugins are not loaded unless --plugin names them."
      : "",
  ].filter(Boolean);
  return section("Trials", [
    trials.length ? new TrialViewer(trials).card : null,
    reasons.length ? element("p", { className: "caution wide" }, reasons.join(" ")) : null,
  ]);
}
