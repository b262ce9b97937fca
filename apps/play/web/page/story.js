// Says in words what has just happened, and what is due.

/// <reference path="../../../../results/html/board.js" />

/** @typedef {import("./record.js").PlayedMove} PlayedMove */

/**
 * What a move did that the board does not show, or "".
 * @param {Board} board
 * @param {PlayedMove} move
 * @param {PlayedMove} [next]
 */
function deed({ game, sites }, move, next) {
  if (move.text === "pass") return "passed";
  if (move.kind === "remove" && sites[move.to]) return `took the piece on ${sites[move.to].name}`;
  if (game === "pig" && move.text === "hold") return "held";
  if (move.kind !== "roll" || !next || next.player >= 0 || next.hidden) return "";
  return `rolled a ${next.text}${game === "pig" && next.text === "1" ? " and lost the turn" : ""}`;
}

/**
 * The person's last move, and all since. Without one, the whole game.
 * @param {PlayedMove[]} history
 * @param {number} seat
 */
export function recentMoves(history, seat) {
  return history.slice(Math.max(history.map((move) => move.player).lastIndexOf(seat), 0));
}

/**
 * A sentence for each player whose last recent move needs one.
 * @param {Board} board
 * @param {PlayedMove[]} recent
 * @param {(seat: number) => string} nameOf
 */
export function whatHappened(board, recent, nameOf) {
  const deeds = new Map(recent.map((move, i) => [move.player, deed(board, move, recent[i + 1])]));
  return [...deeds].flatMap(([seat, text]) => (seat >= 0 && text ? `${nameOf(seat)} ${text}.` : []));
}

/**
 * @param {Board} board
 * @param {import("./main.js").State} state
 * @param {string} advice how to pick an ordinary move
 */
export function whatIsDue({ game, players }, { legal, history, seat }, advice) {
  if (legal.length === 1 && legal[0].text === "pass") return "You have no move, so you must pass.";
  if (legal.every((move) => move.kind === "shoot")) return "Now click where the arrow lands.";
  if (game === "pig") return legal.length > 1 ? "Roll or hold." : "Roll the die.";
  if (game === "mill" && legal.every((move) => move.kind === "remove"))
    return "You closed a mill. Click a marked piece to take it.";
  return players > 1 && history.at(-1)?.player === seat ? `You move again. ${advice}` : advice;
}
