// Turns clicks on sites into a move. A move with two sites takes two clicks. Where the clicks leave
// several moves, or a move has no site, buttons decide.

/// <reference path="../../../../results/html/board.js" />

/** So few moves all get a button: "roll" and "hold" say more than their sites do. */
const FEW_MOVES = 2;

export class Picker {
  /** The site that was clicked last, or -1. */
  selected = -1;

  #board;
  #legal;
  #sited;
  /** @type {BoardMove[]} the moves that begin at the selected site */
  #begun = [];
  /** @type {BoardMove[]} the moves that the clicks cannot tell apart */
  #tied = [];

  /** @param {Board} board @param {BoardMove[]} legal */
  constructor(board, legal) {
    const clickable = (/** @type {number} */ site) => board.sites[site]?.aside === false;
    this.#board = board;
    this.#legal = legal;
    this.#sited = legal.filter(
      (move) => !move.swap && clickable(move.to) && (move.from < 0 || clickable(move.from)),
    );
  }

  /** @param {BoardMove} move */
  static #firstSite(move) {
    return move.from < 0 ? move.to : move.from;
  }

  /** The sites that invite a click. */
  get open() {
    const ends = this.#begun.map((move) => move.to);
    return [...new Set(ends.length ? ends : this.#sited.map(Picker.#firstSite))];
  }

  /** The moves to offer as buttons. */
  get buttons() {
    if (this.#tied.length) return this.#tied;
    if (this.#legal.length <= FEW_MOVES) return this.#legal;
    const sited = new Set(this.#sited);
    return this.#legal.filter((move) => !sited.has(move));
  }

  /** What to do next. */
  get advice() {
    if (this.#tied.length) return "Choose one of the moves under the board.";
    if (this.#begun.length) return "Now click where it goes.";
    return this.#sited.length ? "Click a marked site." : "Choose a move under the board.";
  }

  /** Whether any piece can be carried. */
  get hasTravellers() {
    return this.#sited.some((move) => move.from >= 0);
  }

  /**
   * Picks up a piece, to be dropped by `drop`.
   * @param {number} site
   * @returns {boolean} whether it can move
   */
  lift(site) {
    const moves = this.#sited.filter((move) => site >= 0 && move.from === site);
    if (moves.length) [this.#begun, this.#tied, this.selected] = [moves, [], site];
    return moves.length > 0;
  }

  /**
   * A piece that is dropped where it cannot go goes back.
   * @param {number} site
   * @returns {BoardMove | undefined} as `click` does
   */
  drop(site) {
    if (this.#begun.some((move) => move.to === site)) return this.click(site);
    [this.#begun, this.selected] = [[], -1];
    return undefined;
  }

  /** In Connect Four, all of a column stands for the cell that a disc falls to. @param {number} site */
  #meant(site) {
    const { game, sites } = this.#board;
    if (game !== "connect4") return site;
    return this.#sited.find((move) => sites[move.to].x === sites[site].x)?.to ?? site;
  }

  /**
   * @param {number} clicked
   * @returns {BoardMove | undefined} the move, once the clicks leave only one
   */
  click(clicked) {
    const site = this.#meant(clicked);
    const finished = this.#begun.filter((move) => move.to === site);
    const again = site === this.selected;
    const starting = again ? [] : this.#sited.filter((move) => Picker.#firstSite(move) === site);
    // As in a sliding puzzle, where every move ends on the gap.
    const oneEnd = this.#sited.every((move) => move.to === this.#sited[0].to);
    const direct = starting.filter((move) => move.from < 0 || oneEnd);
    this.#begun = finished.length ? [] : starting.filter((move) => !direct.includes(move));
    this.#tied = finished.length ? finished : direct;
    this.selected = this.#begun.length || this.#tied.length ? site : -1;
    return this.#tied.length === 1 && !this.#begun.length ? this.#tied[0] : undefined;
  }
}
