// Marks what won or scored: a line, a chain or a word. A stroke is the list of the sites on it.

/// <reference path="../../../../results/html/board.js" />

import { shape } from "./record.js";

/** SVG units between neighbours, as in board.js. */
const UNIT = 100;

/** @param {BoardSite} a @param {BoardSite} b */
const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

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
export function decidingStrokes({ game, sites }, { position, history, deciding }) {
  if (game !== "hex" || !deciding.length) return deciding;
  const owner = position.pieces.find(([site]) => site === history.at(-1)?.to)?.[2];
  const isSwapped = history.some((move) => move.swap);
  return chainAcross(sites, [...new Set(deciding.flat())], (owner === 0) !== isSwapped);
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
