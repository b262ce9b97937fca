// A few trials to step through, with the lead beside the board.
/// <reference path="../board.js" />
/* global BoardView */
import { BLUE, Canvas, FAINT, INK, ORANGE, drawAcross, drawUp, fitted, scaleOf } from "./canvas.js";
import { agentLabel, counted, figures, plain, variantLabel } from "./data.js";
import { cardHeader, element, menuOf, saveButton, section } from "./dom.js";

/** @import {Trial} from "./data.js" */

const WIDTH = 560;
const PLAYER_COLOURS = [BLUE, ORANGE];
const MILLISECONDS_A_MOVE = 450;

/** @param {Trial} trial */
function namesOf({ agents }) {
  const seats = agents[0] === agents[1] ? [" (first)", " (second)"] : ["", ""];
  return agents
    .filter((agent) => agent >= 0)
    .map((agent, player) => agentLabel(agent) + seats[player]);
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
  const result =
    board.players === 1 ? solo : outcome ? `${namesOf(trial)[Number(outcome < 0)]} won` : "Drawn";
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
 * The lead by move or, with one player, the score. Null if the trial has neither.
 * @param {Trial} trial
 * @param {(index: number) => void} onPick
 */
function leadCurve(trial, onPick) {
  const duel = trial.board.players === 2;
  const plies = pliesOf(trial);
  const points = trial.steps.flatMap(({ value, score, swing }, index) => {
    const height = duel ? value : score?.[0];
    return typeof height === "number" ? [{ index, ply: plies[index], height, swing }] : [];
  });
  if (points.length < 2) return null;
  const frame = { left: 50, right: WIDTH - 14, top: 22, bottom: 282 };
  const canvas = new Canvas({ width: WIDTH, height: frame.bottom + 44 });
  const x = { title: "Move", whole: true, limits: [0, Math.max(1, trial.length)] };
  const y = duel
    ? { title: "Lead of the first player", include: [-1, 1], guide: 0 }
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
  if (duel) shadeLeads(canvas, line, up.at(0));
  canvas.curve(line, { stroke: INK, "stroke-width": 1.8 });
  points.forEach(({ swing }, i) => swing && canvas.marker(line[i], 3, { size: 5.5 }));
  namesOf(trial).forEach((name, player) => {
    const left = frame.left + 210 * player;
    canvas.marker([left + 5, 9], 0, { fill: PLAYER_COLOURS[player], size: 6 });
    canvas.text([left + 16, 9], fitted(name, 185));
  });
  if (trial.swings > 0) {
    canvas.marker([frame.right - 46, 9], 3);
    canvas.text([frame.right, 9], "swing", { anchor: "end", fill: FAINT });
  }
  const cursor = canvas.line([0, frame.top], [0, frame.bottom], {
    class: "transient",
    stroke: "#c2356f",
    "stroke-width": 2,
  });
  canvas.svg.setAttribute("aria-label", y.title);
  canvas.svg.addEventListener("click", (event) => {
    const { left, width } = canvas.svg.getBoundingClientRect();
    const gaps = line.map(([place]) => Math.abs(place - ((event.clientX - left) * WIDTH) / width));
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
 */
function shadeLeads(canvas, line, level) {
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
    canvas.curve(outline, { fill: PLAYER_COLOURS[player], "fill-opacity": 0.28 });
  });
}

class TrialViewer {
  card;
  #board = element("div", { className: "stage" });
  #curve = element("div", { className: "chart lead-curve" });
  #save = saveButton(this.#curve, "Lead");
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
    const menu = menuOf({ label: "Trial", options }, () => this.#open(trials[menu.selectedIndex]));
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
    this.#open(trials[0]);
  }

  get #index() {
    return Number(this.#slider.value);
  }

  /** @param {Trial} trial */
  #open(trial) {
    const view = new BoardView(this.#board, trial.board);
    const curve = leadCurve(trial, (index) => this.#jump(index));
    this.#curve.replaceChildren(curve?.svg ?? "");
    this.#curve.hidden = this.#save.hidden = !curve;
    this.#slider.max = String(trial.steps.length - 1);
    const command = element(
      "code",
      {},
      `marathon replay ${figures.file} --match ${trial.match} --trial ${trial.trial}`,
    );
    this.#caption.replaceChildren(`${variantLabel(trial.variant)}: ${resultOf(trial)} `, command);
    this.#draw = (index) => {
      const swapped = trial.steps.slice(0, index + 1).some((step) => step.move?.swap);
      view.show(positionAt(trial, index), { last: trial.steps[index].move, swapped });
      curve?.moveTo(index);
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
  const { trials, refusals, plugins, tooSlow } = figures.showcase;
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
