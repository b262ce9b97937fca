// The piece that the player moves. Keys move it as the game does, with kicks. A pointer carries it
// anywhere. It falls from there, and settles in the nearest place that the keys can reach.

import { button, make } from "./common.js";
import { Repeater, onKey, repeatRate } from "./keys.js";

/** @typedef {import("./common.js").Cell} Cell */
/** @typedef {import("./common.js").Placement} Placement */
/** @typedef {{facing: number, x: number, y: number}} Pose */

const FACINGS = "0R2L";
const SPAWN_X = 4;
const SPAWN_Y = 19;

/** @type {Record<string, Cell>} */
const STEPS = { arrowleft: [-1, 0], arrowright: [1, 0], arrowdown: [0, -1] };

/**
 * @param {Cell[]} cells
 * @returns {Cell}
 */
function centreOf(cells) {
  const [x, y] = cells.reduce((sum, cell) => [sum[0] + cell[0], sum[1] + cell[1]]);
  return [x / cells.length, y / cells.length];
}

/**
 * Equal for sets of cells that differ only by a shift.
 * @param {Cell[]} cells
 */
function outlineOf(cells) {
  const [centreX, centreY] = centreOf(cells);
  return `${cells.map(([x, y]) => `${x - centreX}:${y - centreY}`).sort()}`;
}

/** @param {[string[], string][]} more Further keys, with what they do. */
export function keyGuide(...more) {
  /** @type {[string[], string][]} */
  const lines = [
    [["←", "→", "↓"], "move"],
    [["↑", "X"], "turn right"],
    [["Z"], "turn left"],
    [["R"], "back to the top"],
    [["Space"], "drop and confirm"],
    ...more,
  ];
  return lines.map(([keys, meaning]) => [
    make("span", ...keys.map((key) => make("kbd", key))),
    make("span", meaning),
  ]);
}

export class Hand {
  /**
   * @param {import("./common.js").Screen} screen
   * @param {import("./well.js").Well} well
   * @param {(placement: Placement) => Promise<void>} onConfirm
   */
  constructor(screen, well, onConfirm) {
    this.pieces = screen.pieces;
    this.well = well;
    this.onConfirm = onConfirm;
    /** The piece's letter, or "" while there is none. */
    this.piece = "";
    /** @type {Placement[]} */
    this.choices = [];
    /** @type {Pose} */
    this.pose = { facing: 0, x: 0, y: 0 };
    /** @type {Cell | null} Where a pointer put it, unless keys have moved it since. */
    this.target = null;
    this.isDragged = false;
    this.listenToKeys(screen.signal);
    this.listenToPointer();
  }

  /**
   * @param {string} piece
   * @param {Placement[]} choices Where it can come to rest.
   */
  take(piece, choices) {
    this.piece = piece;
    this.choices = choices.filter((choice) => choice.piece === piece);
    this.well.canvas.classList.add("live");
    this.lift();
  }

  release() {
    this.piece = "";
    this.isDragged = false;
    this.well.canvas.classList.remove("live");
  }

  lift() {
    if (!this.piece) return;
    this.target = null;
    this.pose = { facing: 0, x: SPAWN_X, y: Math.min(SPAWN_Y, this.well.shown - 3) };
    if (!this.well.fits(this.cellsAt(this.pose))) this.pose.y++;
    this.draw();
  }

  /**
   * @param {Pose} pose
   * @returns {Cell[]}
   */
  cellsAt({ facing, x, y }) {
    return this.pieces[this.piece][facing].cells.map(([dx, dy]) => [x + dx, y + dy]);
  }

  /**
   * The pose with this facing that has its centre at a point.
   * @param {number} facing
   * @param {Cell} point
   */
  poseAround(facing, [x, y]) {
    const [dx, dy] = centreOf(this.pieces[this.piece][facing].cells);
    return { facing, x: x - dx, y: y - dy };
  }

  landing(from = this.pose) {
    const pose = { ...from };
    while (this.well.fits(this.cellsAt({ ...pose, y: pose.y - 1 }))) pose.y--;
    return pose;
  }

  draw() {
    const { piece, target } = this;
    const pose = this.isDragged && target ? this.poseAround(this.pose.facing, target) : this.pose;
    this.well.draw({
      piece: { piece, cells: this.cellsAt(pose) },
      ghost: { piece, cells: this.cellsAt(this.landing()) },
    });
  }

  /**
   * Takes the first of the shifts that fits.
   * @param {number} facing
   * @param {Cell[]} shifts
   */
  move(facing, shifts) {
    if (!this.piece) return;
    const poses = shifts.map(([x, y]) => ({ facing, x: this.pose.x + x, y: this.pose.y + y }));
    this.pose = poses.find((pose) => this.well.fits(this.cellsAt(pose))) ?? this.pose;
    this.target = null;
    this.draw();
  }

  /**
   * @param {number} facing
   * @param {Cell} target
   */
  settle(facing, target) {
    const outline = outlineOf(this.pieces[this.piece][facing].cells);
    const rests = this.choices
      .filter((choice) => outlineOf(choice.cells) === outline)
      .map((choice) => centreOf(choice.cells));
    if (rests.length === 0) return;
    const columns = rests.map(([x]) => x);
    const inside = Math.min(Math.max(target[0], Math.min(...columns)), Math.max(...columns));
    const { x, y } = this.poseAround(facing, [inside, target[1]]);
    const loose = { facing, x: Math.round(x), y: Math.round(y) };
    const falls = this.well.fits(this.cellsAt(loose));
    const aim = falls ? centreOf(this.cellsAt(this.landing(loose))) : target;
    /** @param {Cell} centre */
    const distance = ([x, y]) => Math.hypot(3 * (x - aim[0]), y - aim[1]);
    this.pose = this.poseAround(facing, rests.sort((a, b) => distance(a) - distance(b))[0]);
    this.target = target;
    this.draw();
  }

  /** @param {"left" | "right"} way */
  turn(way) {
    if (!this.piece) return;
    const facing = (this.pose.facing + (way === "right" ? 1 : 3)) % FACINGS.length;
    if (this.target) this.settle(facing, this.target);
    else this.move(facing, this.pieces[this.piece][this.pose.facing][way]);
  }

  /** If the placement is refused or cannot be saved, the player gets the piece back. */
  confirm() {
    const { piece, choices } = this;
    if (!piece) return;
    const pose = this.landing();
    const placement = { ...pose, piece, facing: FACINGS[pose.facing], cells: this.cellsAt(pose) };
    this.release();
    this.onConfirm(placement).catch((error) => {
      this.take(piece, choices);
      throw error;
    });
  }

  /** For those who use a pointer alone. */
  buttons() {
    return [
      button("#turn-left", "↺ Turn", () => this.turn("left")),
      button("#turn-right", "Turn ↻", () => this.turn("right")),
      button("#confirm.primary", "Confirm", () => this.confirm()),
    ];
  }

  /**
   * @param {string} key
   * @param {boolean} isToTheEnd
   */
  shift(key, isToTheEnd) {
    if (!this.piece) return;
    const [dx, dy] = STEPS[key];
    /** @param {number} steps */
    const fits = (steps) =>
      this.well.fits(this.cellsAt(this.pose).map(([x, y]) => [x + steps * dx, y + steps * dy]));
    if (!fits(1)) return;
    let steps = 1;
    while (isToTheEnd && fits(steps + 1)) steps++;
    this.move(this.pose.facing, [[steps * dx, steps * dy]]);
  }

  /** @param {AbortSignal} signal */
  listenToKeys(signal) {
    /** @type {Record<string, () => void>} */
    const actions = {
      arrowup: () => this.turn("right"),
      x: () => this.turn("right"),
      z: () => this.turn("left"),
      r: () => this.lift(),
      " ": () => this.confirm(),
      enter: () => this.confirm(),
    };
    const shift = this.shift.bind(this);
    const sideways = new Repeater(shift, repeatRate("delay"), repeatRate("sideways"));
    const down = new Repeater(shift, repeatRate("down"), repeatRate("down"));
    /** @type {Record<string, Repeater>} */
    const repeaters = { arrowleft: sideways, arrowright: sideways, arrowdown: down };
    for (const key of Object.keys(STEPS)) actions[key] = () => repeaters[key].press(key);
    onKey(
      signal,
      (key, event) => {
        if (!this.piece || !actions[key]) return key === " ";
        if (!event.repeat) actions[key]();
        return true;
      },
      (key) => repeaters[key]?.release(key),
    );
    signal.addEventListener("abort", () => [sideways, down].forEach((keys) => keys.stop()));
  }

  listenToPointer() {
    const { canvas } = this.well;
    canvas.addEventListener("pointerdown", (event) => {
      if (!this.piece || event.button !== 0) return;
      canvas.setPointerCapture(event.pointerId);
      this.isDragged = true;
      this.settle(this.pose.facing, this.well.locate(event));
    });
    canvas.addEventListener("pointermove", (event) => {
      if (this.isDragged) this.settle(this.pose.facing, this.well.locate(event));
    });
    canvas.addEventListener("lostpointercapture", () => {
      this.isDragged = false;
      if (this.piece) this.draw();
    });
    canvas.addEventListener("contextmenu", (event) => {
      event.preventDefault();
      this.turn("right");
    });
  }
}
