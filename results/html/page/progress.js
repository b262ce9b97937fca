// How far the experiment is: its trials, its hosts, and the path of each sequential test.
import { Canvas, GREEN, INK, RED, agentLook, drawAcross, drawUp, scaleOf } from "./canvas.js";
import { agentLabel, counted, figures, matches, plain, variantLabel } from "./data.js";
import { cardHeader, chartCard, element, section, tipOf } from "./dom.js";
import { shown } from "./filter.js";

/** @import {Test} from "./data.js" */

const MOST_HOSTS_NAMED = 24;

/** @param {[string, number][]} hosts */
function hostList(hosts) {
  const items = hosts
    .slice(0, MOST_HOSTS_NAMED)
    .map(([name, workers]) =>
      element("li", {}, element("b", {}, name), ` ${counted(workers, "worker")}`),
    );
  if (hosts.length > items.length)
    items.push(element("li", {}, `and ${counted(hosts.length - items.length, "more host")}`));
  return element("ul", { className: "hosts" }, ...items);
}

function progressCard() {
  const { live, done, total, ended, hosts, written } = figures.progress;
  if (!live && ended === matches.length) return null;
  const atMost = figures.progress.stopsEarly ? "at most " : "";
  const facts = [
    `${plain(done)} of ${atMost}${counted(total, "trial")}`,
    `${plain(ended)} of ${counted(matches.length, "match", "matches")} ended`,
    live?.rate ? `${plain(live.rate)} trials a second` : "",
    live?.left ? `${atMost}${live.left} left` : "",
  ];
  const time = new Date(1000 * written).toLocaleString("en-GB", {
    dateStyle: "medium",
    timeStyle: "medium",
  });
  const overdue = live && Date.now() / 1000 - written > 3 * live.interval + 120;
  const state = !live
    ? `As of ${time}.`
    : overdue
      ? `Nothing new since ${time}: the run may have been killed. See marathon status.`
      : `As of ${time}. This page reloads itself while the run goes on.`;
  return element(
    "div",
    { className: "card" },
    cardHeader(live && !overdue ? "Running" : "Not finished", []),
    element("progress", { max: Math.max(1, total), value: done }),
    element("p", {}, facts.filter(Boolean).join(" · ")),
    hostList(hosts),
    element("p", { className: overdue ? "caution" : "note" }, state),
  );
}

/** @param {number} width @param {Test} test */
function drawTest(width, { agents, path }) {
  const { lower, upper, elo0, elo1, unit } = figures.progress.sprt;
  const frame = { left: 54, right: width - 18, top: 14, bottom: 254 };
  const canvas = new Canvas({ width, height: frame.bottom + 44 });
  const [trials, llr] = path[path.length - 1];
  const x = { title: "Trials", whole: true, limits: [0, Infinity], include: [0, 2] };
  const y = { title: "Log-likelihood ratio", guide: 0, include: [1.15 * lower, 1.15 * upper] };
  const across = scaleOf(x, [trials], [frame.left, frame.right]);
  const up = scaleOf(
    y,
    path.map(([, value]) => value),
    [frame.bottom, frame.top],
  );
  drawAcross(canvas, frame, x, across);
  drawUp(canvas, frame, y, up);
  const bounds = [
    { at: upper, text: `H1: ${plain(elo1)} ${unit}`, stroke: GREEN, offset: -9 },
    { at: lower, text: `H0: ${plain(elo0)} ${unit}`, stroke: RED, offset: 10 },
  ];
  for (const { at, text, stroke, offset } of bounds) {
    canvas.line([frame.left, up.at(at)], [frame.right, up.at(at)], { stroke, "stroke-width": 1.5 });
    canvas.text([frame.left + 6, up.at(at) + offset], `${text}, at ${at.toFixed(2)}`);
  }
  const line = path.map(([count, value]) => [across.at(count), up.at(value)]);
  canvas.curve(line, { stroke: INK, "stroke-width": 1.8 });
  const tip = tipOf(`ratio ${llr.toFixed(2)}`, `after ${counted(trials, "trial")}`);
  canvas.marker(line[line.length - 1], agentLook(agents[0]), { "data-tip": tip, size: 5.5 });
  return canvas.svg;
}

function testCard() {
  const tests = figures.progress.tests.filter((test) => shown.match(test.match));
  if (!tests.length) return null;
  const names = tests.map(
    ({ agents, variant }) =>
      `${agents.map(agentLabel).join(" against ")} on ${variantLabel(variant)}`,
  );
  const draw = (/** @type {number} */ width, /** @type {number[]} */ [chosen]) => ({
    svg: drawTest(width, tests[chosen]),
    caption:
      `${names[chosen]}. The test ends when the ratio reaches a bound.` +
      (tests[chosen].whole
        ? ""
        : " Only its end is drawn: the trials were not kept, or they repeat."),
  });
  return chartCard("Sequential test", draw, [{ label: "Match", options: names }]);
}

export const progressSection = () => section("Progress", [progressCard(), testCard()]);
