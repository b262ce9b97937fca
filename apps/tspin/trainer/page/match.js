// A best-of-three match against the computer. It goes in rounds: the computer places a piece
// whenever the player does.

import { button, capitalised, figure, make, openVisit } from "./common.js";
import { Hand, keyGuide } from "./hand.js";
import { keepingKeys, onKey } from "./keys.js";
import { Well, piecePicture } from "./well.js";

/** @typedef {import("./common.js").Placement} Placement */
/** @typedef {import("./common.js").Screen} Screen */

/**
 * @typedef {object} Side
 * @property {string[]} field
 * @property {string} queue
 * @property {string} hold
 * @property {number} pending
 * @property {number} pieces
 * @property {number} tspins
 * @property {number} garbage
 */

/**
 * @typedef {object} Move
 * @property {Placement} placement
 * @property {number} spin
 * @property {number} rows
 * @property {number} attack
 * @property {boolean} back_to_back
 * @property {boolean} perfect
 * @property {number[]} holes
 */

/**
 * @typedef {object} Summary
 * @property {string} result
 * @property {string} [match_result]
 * @property {number} garbage
 * @property {number} tspins_per_minute
 */

/**
 * @typedef {object} State
 * @property {number} game
 * @property {number[]} wins
 * @property {Side[]} sides
 * @property {Placement[]} choices
 * @property {Move[]} [round]
 * @property {Summary} [summary]
 */

const ROWS = 22;
const SPINS = ["", "Mini T-spin ", "T-spin "];
const CLEARS = ["", "Single", "Double", "Triple", "Tetris"];

/** @param {Move} move */
function announce({ rows, spin, attack, back_to_back: isChained, perfect }) {
  const name = perfect
    ? "Perfect clear"
    : (isChained ? "Back-to-back " : "") + SPINS[spin] + CLEARS[rows];
  return attack ? `${name} +${attack}` : name;
}

/** One player's half of the screen. */
class Half {
  /**
   * @param {import("./common.js").Pieces} pieces
   * @param {string} name
   */
  constructor(pieces, name) {
    this.pieces = pieces;
    this.well = new Well(ROWS);
    this.hold = make("div.queue.hold");
    this.queue = make("div.queue");
    this.garbage = make("div");
    this.totals = make("div.stack");
    this.shout = make("p.shout.small");
    this.element = make(
      "div.side",
      make("div.stack", make("div", make("h3", "Hold"), this.hold), this.totals, this.shout),
      make("div.garbage", this.garbage),
      this.well.canvas,
      make("div", make("h3", "Next"), this.queue),
    );
    this.well.canvas.ariaLabel = `The field of ${name}`;
  }

  /** @param {Move} move */
  play(move) {
    this.well.add(move.placement);
    this.well.clearFullRows();
    for (const hole of move.holes) this.well.raise(hole);
    if (!move.rows) return;
    this.shout.textContent = announce(move);
    this.shout.animate({ opacity: [1, 1, 0] }, { duration: 4000, fill: "forwards" });
    if (move.attack) this.well.canvas.animate({ filter: ["brightness(1.5)", "none"] }, 250);
  }

  /**
   * @param {Side} side
   * @param {string} hold
   * @param {string} previews
   */
  show(side, hold, previews) {
    /** @param {string} letters */
    const pictures = (letters) =>
      [...letters].map((piece) => make("div", piecePicture(this.pieces, piece)));
    this.hold.replaceChildren(...pictures(hold));
    this.queue.replaceChildren(...pictures(previews));
    this.garbage.style.height = `${Math.min(100, (100 * side.pending) / ROWS)}%`;
    this.totals.replaceChildren(
      figure("T-spins", `${side.tspins}`),
      figure("Sent", `${side.garbage}`),
    );
    this.well.draw();
  }
}

class Match {
  /**
   * @param {Screen} screen
   * @param {string} level
   * @param {import("./common.js").Act} act
   * @param {State} state
   */
  constructor(screen, level, act, state) {
    this.screen = screen;
    this.level = level;
    this.act = act;
    this.state = state;
    this.isHeld = false;
    this.halves = [new Half(screen.pieces, screen.player), new Half(screen.pieces, "the computer")];
    this.hand = new Hand(screen, this.halves[0].well, (placement) =>
      this.ask("place", { placement, held: this.isHeld }),
    );
    this.score = make("h2#score");
    this.round = make("span#round.quiet");
    this.verdict = make("div#verdict.panel.stack.verdict");
  }

  begin() {
    const { root, signal } = this.screen;
    this.halves[0].well.canvas.id = "well";
    const guide = keyGuide([["C"], "hold"]).map(([keys, meaning]) => make("span", keys, meaning));
    root.replaceChildren(
      make(
        "div.stack",
        make(
          "div.row.apart",
          make("div.row.wide", this.score, this.round),
          make(
            "div.row",
            button("#hold", "Hold", () => this.swap()),
            ...this.hand.buttons(),
            button("#resign", "Resign", () => this.resign()),
          ),
        ),
        make(
          "div.arena",
          make("div.match", ...this.halves.map((half) => half.element)),
          this.verdict,
        ),
        make("div.row.apart.quiet.small.guide", ...guide),
      ),
    );
    onKey(signal, (key, event) => {
      if (event.repeat) return false;
      if (key === "c" || key === "shift") this.swap();
      if (key === "enter") document.getElementById("next")?.click();
      return false;
    });
    signal.addEventListener("abort", () => this.state.sides[0].pieces > 0 && this.resign());
    this.halves.forEach((half, seat) => half.well.load(this.state.sides[seat].field));
    this.update(this.state);
    scrollTo(0, 0);
  }

  /** @type {import("./common.js").Act} */
  ask(action, details) {
    return keepingKeys(async () => this.update(await this.act(action, details)));
  }

  /** @param {State} state */
  update(state) {
    this.state = state;
    this.isHeld = false;
    this.halves.forEach((half, seat) => {
      const side = state.sides[seat];
      if (state.round) half.play(state.round[seat]);
      else if (!state.summary) half.well.load(side.field);
      half.show(side, side.hold, side.queue.slice(1));
    });
    const round = state.sides[0].pieces + (state.summary && state.round ? 0 : 1);
    const [mine, theirs] = state.wins;
    this.score.textContent = `${this.screen.player} ${mine} : ${theirs} ${capitalised(this.level)}`;
    this.round.textContent = `Game ${state.game}, round ${round}`;
    this.verdict.hidden = !state.summary;
    this.verdict.replaceChildren(...(state.summary ? this.conclusion(state.summary) : []));
    if (!state.summary) this.hand.take(state.sides[0].queue[0], state.choices);
  }

  /** Nothing is fixed before the piece is confirmed, so a second swap takes the first back. */
  swap() {
    const side = this.state.sides[0];
    const piece = this.isHeld ? side.queue[0] : side.hold || side.queue[1];
    if (!this.hand.piece || !this.state.choices.some((choice) => choice.piece === piece)) return;
    this.isHeld = !this.isHeld;
    const previews = side.queue.slice(this.isHeld && !side.hold ? 2 : 1);
    this.halves[0].show(side, this.isHeld ? side.queue[0] : side.hold, previews);
    this.hand.take(piece, this.state.choices);
  }

  async resign() {
    if (!this.hand.piece) return;
    this.hand.release();
    await this.ask("give_up");
  }

  /** @param {Summary} summary */
  conclusion({ result, match_result: final, tspins_per_minute: rate, garbage }) {
    const { goHome, goToProgress } = this.screen;
    const subject = final ? "match" : "game";
    const outcome = final ?? result;
    const next = button("#next.primary", "Next game", async () => {
      next.disabled = true;
      await this.ask("next");
    });
    return [
      make(
        `h2.${outcome}`,
        outcome === "drawn" ? `The ${subject} is drawn` : `You ${outcome} the ${subject}`,
      ),
      make(
        "div.row.even",
        figure("T-spins a minute", rate.toFixed(2)),
        figure("Garbage sent", `${garbage}`),
      ),
      ...(final
        ? [
            button("#see-progress.primary", "See your progress", goToProgress),
            button("", "Practise more", goHome),
          ]
        : [next]),
    ];
  }
}

/**
 * @param {Screen} screen
 * @param {import("./common.js").Visit & {level: string}} visit
 */
export async function showMatch(screen, visit) {
  const { act, state } = await openVisit(screen, visit);
  if (!screen.signal.aborted) new Match(screen, visit.level, act, state).begin();
}
