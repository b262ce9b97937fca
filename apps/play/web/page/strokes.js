// Marks what won or scored: a line, a chain or a word. A stroke is the list of the sites on it.

/// <reference path="../../../../results/html/board.js" />

import { shape } from "./record.js";

/** SVG units between neighbours, as in board.js. */
const UNIT = 100;

/** Games in which a line may run towards any neighbour, also across the corner of a square. */
const LINE_GAMES = ["connect4", "mnk", "yavalath"];

/** @param {BoardSite} a @param {BoardSite} b */
const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

/**
 * The longest lines through a stone.
 * @param {BoardSite[]} sites
 * @param {number[]} stones the sites of its owner
 * @param {number} last
 */
function linesThrough(sites, stones, last) {
  const centre = sites[last];
  /** @param {number} towards @param {number} way 1 or -1 */
  const ray = (towards, way) => {
    const [dx, dy] = [sites[towards].x - centre.x, sites[towards].y - centre.y];
    const found = [];
    for (let step = way; ; step += way) {
      const spot = { ...centre, x: centre.x + step * dx, y: centre.y + step * dy };
      const stone = stones.find((site) => distance(sites[site], spot) < 0.1);
      if (stone === undefined) return found;
      found.push(stone);
    }
  };
  const lines = stones
    .filter((site) => site !== last && distance(sites[site], centre) < 1.5)
    .map((site) => [...ray(site, -1).reverse(), last, ...ray(site, 1)])
    .map((line) => line.sort((a, b) => a - b));
  const most = Math.max(...lines.map((line) => line.length));
  return [...new Map(lines.map((line) => [`${line}`, line])).values()].filter((line) => line.length === most);
}

/**
 * The shortest chain between the owner's sides of a Hex board.
 * @param {BoardSite[]} sites
 * @param {number[]} stones
 * @param {boolean} joinsRows the first row to the last, and not so the columns
 */
function chainAcross(sites, stones, joinsRows) {
  const size = Math.round(Math.sqrt(sites.length));
  const depth = (/** @type {number} */ site) => (joinsRows ? Math.floor(site / size) : site % size);
  const chains = new Map(stones.filter((site) => depth(site) === 0).map((site) => [site, [site]]));
  for (const [end, chain] of chains) {
    if (depth(end) === size - 1) return [chain];
    for (const site of stones)
      if (!chains.has(site) && distance(sites[site], sites[end]) < 1.1) chains.set(site, [...chain, site]);
  }
  return [];
}

/**
 * What ended the game.
 * @param {Board} board
 * @param {import("./main.js").State} state
 * @returns {number[][]}
 */
export function decidingStrokes({ game, sites }, { position, history, isDecided }) {
  const last = history.at(-1)?.to ?? -1;
  const owner = position.pieces.find(([site]) => site === last)?.[2];
  if (!isDecided || owner === undefined) return [];
  const stones = position.pieces.filter((piece) => piece[2] === owner).map(([site]) => site);
  const isSwapped = history.some((move) => move.swap);
  if (game === "hex") return chainAcross(sites, stones, (owner === 0) !== isSwapped);
  return LINE_GAMES.includes(game) ? linesThrough(sites, stones, last) : [];
}

/**
 * @param {Element} holder of the board
 * @param {BoardSite[]} sites as they are drawn
 * @param {number[][]} strokes
 */
export function showStrokes(holder, sites, strokes) {
  holder.querySelectorAll(".stroke").forEach((stroke) => stroke.remove());
  for (const stroke of strokes) {
    const points = stroke.map((site) => `${UNIT * sites[site].x},${UNIT * sites[site].y}`).join(" ");
    const names = stroke.map((site) => sites[site].name).join(" ");
    holder.querySelector("svg")?.append(shape("polyline", { class: "stroke", points, "data-sites": names }));
  }
}
