// The game so far: the list of its moves, and the curve of its lead.

/// <reference path="../../../../results/html/board.js" />

/** @typedef {BoardMove & {kind: string, player: number, hidden: boolean, value: number | null}} PlayedMove */

const [WIDTH, HEIGHT, MARGIN] = [300, 100, 5];

/** The curve is drawn at least as wide as for so many values. */
const LEAST_STEPS = 12;

const CHANCE_IN_BRIEF = 12;

/**
 * @param {string} tag
 * @param {string} text
 * @param {string} [className]
 */
export function element(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

/**
 * Leaves out the hidden moves of chance, and sums up a long shuffle before the first move.
 * @param {PlayedMove[]} history
 */
function abridged(history) {
  const known = history.filter((move) => move.player >= 0 || !move.hidden);
  const first = known.findIndex((move) => move.player >= 0);
  const shuffle = first < 0 ? known.length : first;
  if (shuffle <= CHANCE_IN_BRIEF) return known;
  return [{ ...known[0], text: `${shuffle} moves of chance` }, ...known.slice(shuffle)];
}

/**
 * A line for each move of a player, with what chance did after it.
 * @param {Element} list
 * @param {PlayedMove[]} history
 */
export function showHistory(list, history) {
  list.replaceChildren();
  let number = 0;
  for (const move of abridged(history)) {
    if (move.player >= 0 || !list.lastElementChild) {
      const line = list.appendChild(element("li", ""));
      line.dataset.number = move.player < 0 ? "" : String(++number);
    }
    const entry = move.player < 0 ? element("i", move.text) : element("span", move.text, `seat${move.player}`);
    list.lastElementChild?.append(entry, " ");
  }
  list.scrollTop = list.scrollHeight;
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 */
export function shape(tag, attributes, text = "") {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  Object.entries(attributes).forEach(([key, value]) => made.setAttribute(key, String(value)));
  made.append(text);
  return made;
}

/**
 * The person's lead points up.
 * @param {Element} svg
 * @param {number[]} values for the person, from -1 to 1
 * @param {{seat: number, you: string, opponent: string}} players
 */
export function showCurve(svg, values, { seat, you, opponent }) {
  const middle = HEIGHT / 2;
  const step = (WIDTH - 2 * MARGIN) / Math.max(values.length - 1, LEAST_STEPS);
  const rise = middle - MARGIN;
  const spots = values.map((value, index) => [MARGIN + index * step, middle - rise * value]);
  const [cx, cy] = spots.at(-1) ?? [MARGIN, middle];
  const points = spots.join(" ");
  const halves = [seat, seat ? 0 : 1].map((player, half) => {
    const y = half * middle;
    const clip = shape("svg", { y, width: WIDTH, height: middle, viewBox: `0 ${y} ${WIDTH} ${middle}` });
    const outline = `${MARGIN},${middle} ${points} ${cx},${middle}`;
    clip.append(shape("polygon", { class: `seat${player}`, points: outline }));
    return clip;
  });
  svg.replaceChildren(
    ...halves,
    shape("line", { x1: 0, y1: middle, x2: WIDTH, y2: middle }),
    shape("polyline", { points }),
    shape("circle", { cx, cy, r: 3 }),
    shape("text", { x: MARGIN, y: 13 }, you),
    shape("text", { x: MARGIN, y: HEIGHT - 6 }, opponent),
  );
}
