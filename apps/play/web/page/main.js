// The page of `marathon play`. It knows no rules: the server sends the position and its moves.

/// <reference path="../../../../results/html/board.js" />
/* global BoardView */

import { allowDragging } from "./drag.js";
import { Picker } from "./picker.js";
import { element, showCurve, showHistory } from "./record.js";
import { recentMoves, whatHappened, whatIsDue } from "./story.js";
import { decidingStrokes, showStrokes } from "./strokes.js";

/**
 * @typedef {object} State
 * @property {string} run differs from server to server
 * @property {number} version
 * @property {number} seat
 * @property {number} mover the seat to move
 * @property {string} seed
 * @property {"person" | "opponent" | "over"} turn
 * @property {string} result
 * @property {string} kept where the finished game is, if games are kept
 * @property {boolean} isAssisted
 * @property {string} lead
 * @property {BoardPosition} position
 * @property {(BoardMove & {kind?: string})[]} legal
 * @property {number[][]} words the sites of each word that has scored
 * @property {number[][]} deciding the line that gave a winner, or the links of the group that did
 * @property {import("./record.js").PlayedMove[]} history
 * @property {number | null} startValue
 * @property {boolean} canUndo
 * @property {string} [notice] why the last call was refused
 * @property {{move: BoardMove, words: string}} [hint]
 *
 * @typedef {object} Hello
 * @property {string} variant
 * @property {string} you "You", or the player's name if there is a rival
 * @property {string} keptAs the player's name, if games are kept
 * @property {boolean} hasRival the opponent is a person at this screen
 * @property {string} opponent
 * @property {string} opponentName
 * @property {Board} board
 * @property {BoardPosition} start
 * @property {State} state
 */

/** Each move stays on the board this long before the opponent's next, so that it can be followed. */
const PAUSE_MS = matchMedia("(prefers-reduced-motion)").matches ? 0 : 250;

const SEATS = ["first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth"];

/** @param {string} id */
const byId = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/** @param {string} name @param {object} request */
async function call(name, request) {
  const headers = { "Content-Type": "application/json" };
  const response = await fetch(`api/${name}`, { method: "POST", headers, body: JSON.stringify(request) });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

/** @param {string} text */
function notify(text, isRefusal = false) {
  byId("notice").textContent = text;
  byId("notice").classList.toggle("refusal", isRefusal);
}

/** @param {unknown} error */
function reportLoss(error) {
  notify(`The server did not answer (${error}). Is marathon play still running?`, true);
}

/**
 * Whether a seat's pieces begin above the others'.
 * @param {Hello} hello
 * @param {number} seat
 */
function startsAtTop({ board, start }, seat) {
  if (board.game === "kalah") return seat === 1;
  const [own, others] = [true, false].map((isOwn) => {
    const pieces = start.pieces.filter(([, , owner]) => owner >= 0 && (owner === seat) === isOwn);
    return pieces.reduce((sum, [site]) => sum + board.sites[site].y, 0) / pieces.length;
  });
  return own < others - 0.5;
}

/** @param {BoardSite[]} sites @returns {BoardSite[]} half a turn round */
function turned(sites) {
  const [x, y] = [Math.max(...sites.map((site) => site.x)), Math.max(...sites.map((site) => site.y))];
  return sites.map((site) => ({ ...site, x: x - site.x, y: y - site.y }));
}

class Game {
  #hello;
  #state;
  #picker;
  #view;
  /** @type {BoardSite[]} as they are drawn */
  #sites = [];
  #busy = false;

  /** @param {Hello} hello */
  constructor(hello) {
    this.#hello = hello;
    this.#state = hello.state;
    this.#picker = new Picker(hello.board, hello.state.legal);
    this.#view = this.#viewFrom(hello.state.seat);
    document.body.dataset.game = hello.board.game;
    document.title = `${hello.variant} · Marathon`;
    document.body.classList.toggle("alone", !hello.opponent);
    byId("variant").textContent = hello.variant;
    byId("seat").append(...SEATS.slice(0, hello.board.players).map((name, seat) => new Option(name, String(seat))));
    byId("seat").value = String(hello.state.seat);
    const renew = () => this.act({ action: "new", seat: Number(byId("seat").value) });
    byId("new").onclick = renew;
    byId("seat").onchange = () => this.#state.canUndo || renew();
    byId("undo").onclick = () => this.act({ action: "undo" });
    byId("resign").onclick = () => confirm("Give this game up as lost?") && this.act({ action: "resign" });
    byId("who").textContent = hello.hasRival ? `${hello.you} plays` : "You play";
    byId("hint").onclick = () => this.act({ action: "hint" });
    allowDragging(
      byId("board"),
      (site) => this.#lift(site),
      (site) => this.#pick(this.#picker.drop(site)),
    );
    byId("controls").onsubmit = (event) => {
      event.preventDefault();
      const move = byId("typed").value.trim();
      if (move && !this.#busy) this.#play(move);
    };
  }

  /** The person's side is at the bottom. @param {number} seat */
  #viewFrom(seat) {
    const { board } = this.#hello;
    this.#sites = startsAtTop(this.#hello, seat) ? turned(board.sites) : board.sites;
    return new BoardView(byId("board"), { ...board, sites: this.#sites }, (site) => this.#click(site));
  }

  /**
   * Sends a request, then asks for the opponent's moves, one by one.
   * @param {{action: string, move?: string, seat?: number}} [request]
   */
  async act(request) {
    if (this.#busy) return;
    this.#setBusy(true);
    if (request?.action === "hint") notify("Looking for a good move…");
    try {
      this.#take(request ? await this.#send(request) : this.#state);
      while (this.#state.turn === "opponent") {
        const pause = new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
        const [state] = await Promise.all([this.#send({ action: "reply" }), pause]);
        // A reply is refused if it was asked for before a reload, or in another tab.
        this.#take({ ...state, notice: undefined });
      }
    } catch (error) {
      reportLoss(error);
    }
    this.#setBusy(false);
  }

  /** @param {object} request @returns {Promise<State>} */
  async #send(request) {
    const { run, version } = this.#state;
    const state = await call("act", { ...request, run, version });
    if (state.run === run) return state;
    location.reload();
    return new Promise(() => {});
  }

  /** @param {boolean} busy */
  #setBusy(busy) {
    this.#busy = busy;
    document.body.setAttribute("aria-busy", String(busy));
    byId("undo").disabled = busy || !this.#state.canUndo;
    byId("hint").disabled = byId("resign").disabled = busy || this.#state.turn !== "person";
  }

  /** @param {string} move */
  #play(move) {
    byId("typed").value = "";
    this.act({ action: "move", move });
  }

  /** @param {number} site */
  #click(site) {
    if (this.#busy || this.#state.turn !== "person") return;
    this.#pick(this.#picker.click(site));
  }

  /** @param {number} site @returns {SVGGraphicsElement | undefined} */
  #lift(site) {
    if (this.#busy || !this.#picker.lift(site)) return undefined;
    this.#showBoard();
    const index = this.#state.position.pieces.findIndex((piece) => piece[0] === site);
    return /** @type {SVGGraphicsElement} */ (byId("board").querySelectorAll(".piece")[index]);
  }

  /** @param {BoardMove | undefined} move */
  #pick(move) {
    if (move) this.#play(move.text);
    else this.#showBoard();
  }

  /** @param {State} state */
  #take(state) {
    const { opponentName: name, you, hasRival, keptAs } = this.#hello;
    if (state.seat !== this.#state.seat) this.#view = this.#viewFrom(state.seat);
    this.#state = state;
    this.#picker = new Picker(this.#hello.board, state.legal);
    const person = hasRival ? `${state.mover === state.seat ? you : name} to move` : "Your move";
    const statuses = { person, opponent: `${name} is thinking…`, over: state.result };
    byId("status").textContent = statuses[state.turn];
    const terms = state.isAssisted ? "This game is assisted." : "A hint or an undo marks the game as assisted.";
    byId("kept").textContent = state.kept || (keptAs && `Playing as ${keptAs}. ${terms}`);
    byId("seed").textContent = `seed ${state.seed}`;
    byId("lead").textContent = state.lead;
    this.#showPlayers();
    this.#showBoard();
    showHistory(byId("history"), state.history);
    const values = [state.startValue, ...state.history.map((move) => move.value)];
    const known = values.flatMap((value) => value ?? []);
    showCurve(byId("curve"), known, { seat: state.seat, you, opponent: name });
    if (state.notice) notify(state.notice, true);
  }

  #showPlayers() {
    const { seat, mover, turn, position } = this.#state;
    const { players } = this.#hello.board;
    const lines = SEATS.slice(0, players).map((place, player) => {
      const own = player === seat;
      const name = own ? this.#hello.you : this.#hello.opponent;
      const line = element("li", players > 2 ? `${name}, ${place}` : name, `seat${player}`);
      line.classList.toggle("to-move", turn !== "over" && player === mover);
      if (position.score) line.prepend(element("b", String(Number(position.score[player].toPrecision(6)))));
      return line;
    });
    byId("players").replaceChildren(...lines);
  }

  #showBoard() {
    const { position, history, hint } = this.#state;
    const { open, selected, buttons, hasTravellers } = this.#picker;
    const last = history.filter((move) => move.player >= 0 && !move.hidden).at(-1);
    this.#view.show(position, { last, open, selected, swapped: history.some((move) => move.swap) });
    byId("board")
      .querySelectorAll(".target")
      .forEach((target, site) =>
        target.classList.toggle("advised", site === hint?.move.from || site === hint?.move.to),
      );
    const adds = hint && !buttons.some((move) => move.text === hint.move.text);
    const choices = [...(adds ? [hint.move] : []), ...buttons].map(({ text }) => {
      const button = element("button", text, text === hint?.move.text ? "advised" : "");
      button.onclick = () => this.#play(text);
      return button;
    });
    byId("choices").replaceChildren(...choices);
    byId("board").classList.toggle("drags", hasTravellers);
    this.#tell();
  }

  /** Marks and says what has happened since the person's last move, and what is due. */
  #tell() {
    const { board, you, hasRival, opponent, opponentName } = this.#hello;
    const { history, seat, mover, position, hint, turn, lead } = this.#state;
    const reader = hasRival && mover >= 0 ? mover : seat;
    const recent = recentMoves(history, reader);
    const words = this.#state.words.filter((word) => recent.some((move) => word.includes(move.to)));
    showStrokes(byId("board"), this.#sites, [...words, ...decidingStrokes(board, this.#state)]);
    const glyphs = new Map(position.pieces.map(([site, , , glyph]) => [site, glyph]));
    const spelt = words.map((word) => word.map((site) => glyphs.get(site)).join(""));
    /** @param {number} player */
    const nameOf = (player) =>
      player === seat ? you : board.players > 2 ? `The ${SEATS[player]} player` : opponentName;
    const { selected, advice } = this.#picker;
    const sentences = [
      ...whatHappened(board, recent, nameOf),
      spelt.length ? `Scored: ${spelt.join(", ")}.` : "",
      turn !== "person" ? "" : selected >= 0 ? advice : whatIsDue(board, { ...this.#state, seat: reader }, advice),
      opponent ? "" : lead,
    ];
    notify(hint ? `Hint: ${hint.words}` : sentences.filter(Boolean).join(" "));
  }
}

call("hello", {}).then((hello) => new Game(hello).act(), reportLoss);
