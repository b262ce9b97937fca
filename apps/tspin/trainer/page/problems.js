// A set of problems, in any of the three modes.

import { GOALS, button, capitalised, chooser, figure, make, openVisit, remember } from "./common.js";
import { Hand, keyGuide } from "./hand.js";
import { keepingKeys, onKey } from "./keys.js";
import { Well, piecePicture } from "./well.js";

/** @typedef {import("./common.js").Placement} Placement */
/** @typedef {import("./common.js").Screen} Screen */
/** @typedef {{result: string, seconds: number, finish?: Placement, answer?: Placement[]}} Verdict */

/**
 * @typedef {object} Problem
 * @property {number} number
 * @property {number} count
 * @property {number | null} limit
 * @property {string} goal
 * @property {string[]} field
 * @property {string} queue
 * @property {Placement[]} choices
 * @property {string | null} picked_by
 * @property {boolean} is_retry
 * @property {Record<string, number>} ratings
 * @property {Placement[]} placements Those made so far.
 * @property {number} seconds Since it was set.
 * @property {Verdict} [verdict]
 */

const LEAST_ROWS = 13;
const URGENT_SECONDS = 5;

/** @type {Record<string, string>} */
const VERDICTS = {
  solved: "Solved",
  failed: "Not quite",
  timeout: "Time is up",
  gave_up: "Skipped",
};

/** @type {Record<string, string>} */
const PICKS = { player: "★ Picked for your taste", group: "★ Picked by others' ratings" };

const QUESTIONS = [
  { name: "interest", text: "How interesting was it?", ends: ["dull", "fascinating"] },
  { name: "difficulty", text: "How difficult was it?", ends: ["easy", "hard"] },
];

class Sitting {
  /**
   * @param {Screen} screen
   * @param {string} mode
   * @param {import("./common.js").Act} act
   * @param {Problem} problem The first.
   */
  constructor(screen, mode, act, problem) {
    this.screen = screen;
    this.mode = mode;
    this.act = act;
    this.problem = problem;
    this.placed = 0;
    this.started = 0;
    /** @type {Verdict | null} */
    this.verdict = null;
    /** @type {Record<string, number>} */
    this.ratings = {};
    this.areRatingsSaved = true;
    this.isWaiting = false;
    this.well = new Well(LEAST_ROWS);
    this.hand = new Hand(screen, this.well, (placement) => this.once(() => this.place(placement)));
    this.queue = make("div#queue.queue");
    this.heading = make("div.stack.tight");
    this.clock = make("div#clock.figure");
    this.meter = make("div.meter", make("div"));
    this.panel = make("div#panel.stack");
  }

  begin() {
    const { root, signal } = this.screen;
    this.well.canvas.id = "well";
    root.replaceChildren(
      make(
        "div.problem",
        make(
          "div.stack.facts",
          make("div.panel.stack", this.heading, this.queue),
          make("div.panel", make("h3", this.problem.limit ? "Time left" : "Time"), this.clock),
        ),
        make("div.stack.tight.field", this.well.canvas, this.meter),
        make("div.panel.task", this.panel),
      ),
    );
    const timer = setInterval(() => this.tick(), 50);
    onKey(signal, (key, event) => !event.repeat && this.press(key));
    signal.addEventListener("abort", () => {
      clearInterval(timer);
      if (!this.verdict && this.placed > 0) this.act("give_up");
    });
    this.show(this.problem);
  }

  /**
   * One call at a time: a second click, or the clock, must not overtake the first.
   * @param {() => Promise<void>} work
   */
  async once(work) {
    if (this.isWaiting) return;
    this.isWaiting = true;
    await keepingKeys(() => work().finally(() => (this.isWaiting = false)));
  }

  /** @param {string} key Each stands for a button, where that is shown. */
  press(key) {
    const question = QUESTIONS.find(({ name }) => !this.ratings[name]) ?? QUESTIONS[1];
    const id = { enter: "next", a: "show-answer", r: "retry" }[key] ?? `${question.name}-${key}`;
    const target = document.getElementById(id);
    target?.click();
    return target !== null;
  }

  tick() {
    const { limit } = this.problem;
    const seconds = this.verdict?.seconds ?? (performance.now() - this.started) / 1000;
    const left = Math.max((limit ?? 0) - seconds, 0);
    this.clock.textContent = `${(limit ? left : seconds).toFixed(1)} s`;
    this.meter.hidden = !limit;
    if (!limit) return;
    this.meter.classList.toggle("urgent", left < URGENT_SECONDS);
    this.meter.children[0].setAttribute("style", `width: ${(100 * left) / limit}%`);
    if (left === 0 && this.hand.piece) this.giveUp("give_up");
  }

  /** @param {Problem} problem */
  show(problem) {
    Object.assign(this, { problem, placed: 0, verdict: null, ratings: problem.ratings });
    this.started = performance.now() - 1000 * problem.seconds;
    this.well.load(problem.field);
    for (const placement of problem.placements) this.add(placement);
    this.heading.replaceChildren(
      make("h3", problem.is_retry ? "Again" : capitalised(this.mode)),
      make("h2#number", `${problem.number} of ${problem.count}`),
      problem.picked_by ? make("p#picked.badge", PICKS[problem.picked_by]) : "",
    );
    const last =
      problem.goal === "tetris"
        ? "an I can clear four rows"
        : `a T can make a ${GOALS[problem.goal]}`;
    this.panel.replaceChildren(
      make("h2", GOALS[problem.goal]),
      make(
        "p",
        `Place the ${problem.queue.length > 1 ? "pieces" : "piece"} so that ${last}. It is played for you.`,
      ),
      make("div.row.even", ...this.hand.buttons()),
      make("p.quiet.small.guide", "Drag the piece, and right-click to turn it. Or use the keys:"),
      make("div.keys", ...keyGuide().flat()),
      this.mode === "rating"
        ? this.answerButton()
        : button("#skip", "Skip", () => this.giveUp("give_up")),
    );
    this.fitWell();
    if (problem.verdict) this.conclude(problem.verdict);
    else this.offer(problem.choices);
    this.tick();
    scrollTo(0, 0);
  }

  fitWell() {
    this.well.shown = Math.min(Math.max(LEAST_ROWS, this.well.rows.length + 5), 23);
  }

  /** @param {Placement[]} choices */
  offer(choices) {
    this.fitWell();
    this.hand.take(this.problem.queue[this.placed], choices);
    this.showQueue();
  }

  showQueue() {
    const { queue, goal } = this.problem;
    const slots = [...queue, goal === "tetris" ? "I" : "T"].map((piece, step) => {
      const mark = step < this.placed ? ".used" : step === this.placed ? ".current" : "";
      return make(`div${this.verdict ? "" : mark}`, piecePicture(this.screen.pieces, piece));
    });
    slots.splice(-1, 0, make("span.quiet.small", "and then"));
    this.queue.replaceChildren(...slots);
  }

  /** @param {Placement} placement */
  add(placement) {
    this.well.add(placement, `${++this.placed}`);
    if (this.well.rows.some((row) => !row.includes("."))) this.well.labels = [];
    this.well.clearFullRows();
  }

  /** @param {Placement} placement */
  async place(placement) {
    const reply = await this.act("place", { placement });
    if (reply.result !== "timeout") this.add(placement);
    if (reply.result) this.conclude(reply);
    else this.offer(reply.choices);
  }

  /** @param {"give_up" | "answer"} action */
  giveUp(action) {
    this.once(async () => {
      this.hand.release();
      this.conclude(await this.act(action));
    });
  }

  answerButton() {
    const element = button("#show-answer", "Show answer", () => {
      if (!this.verdict) this.giveUp("answer");
      else
        this.once(async () => element.replaceWith(this.answer((await this.act("answer")).answer)));
    });
    return element;
  }

  /** @param {Placement[]} placements */
  answer(placements) {
    const well = new Well(0);
    well.load(this.problem.field);
    placements.forEach((at, step) =>
      well.add(at, step < placements.length - 1 ? `${step + 1}` : at.piece),
    );
    well.shown = well.rows.length + 1;
    well.draw();
    return make("div#answer.stack.tight", make("h3", "An answer"), well.canvas);
  }

  /**
   * @param {(typeof QUESTIONS)[number]} question
   * @param {() => void} onChange
   */
  scale({ name, text, ends }, onChange) {
    const labels = { 1: "1", 2: "2", 3: "3", 4: "4", 5: "5" };
    const row = chooser(name, labels, `${this.ratings[name]}`, (value) => {
      this.ratings[name] = Number(value);
      onChange();
      this.saveRatings();
    });
    row.classList.add("even");
    const captions = make("div.row.apart.quiet.small", ...ends.map((end) => make("span", end)));
    return make("div.stack.tight", make("p", text), row, captions);
  }

  /** @param {Verdict} verdict */
  conclude(verdict) {
    this.verdict = verdict;
    if (verdict.finish) this.well.add(verdict.finish, verdict.finish.piece);
    this.well.draw();
    this.showQueue();
    const isLast = this.problem.number === this.problem.count;
    const next = button("#next.primary", isLast ? "Finish" : "Next", () =>
      this.once(() => this.goOn("next")),
    );
    const retry = button("#retry", "Try again", () => this.once(() => this.goOn("retry")));
    const update = () =>
      (next.disabled = this.mode === "rating" && QUESTIONS.some(({ name }) => !this.ratings[name]));
    update();
    const time = verdict.finish ? ` in ${verdict.seconds.toFixed(1)} s` : "";
    const title = make(`h2#verdict.${verdict.result}`, VERDICTS[verdict.result] + time);
    title.role = "status";
    const isTest = this.mode === "test";
    this.panel.replaceChildren(
      title,
      verdict.answer ? this.answer(verdict.answer) : isTest ? "" : this.answerButton(),
      ...(isTest ? [] : QUESTIONS.map((question) => this.scale(question, update))),
      make("div.row.even", isTest ? "" : retry, next),
      make(
        "p.quiet.small",
        ...(isTest ? [] : [make("kbd", "1–5"), "rate · ", make("kbd", "R"), "try again · "]),
        make("kbd", "Enter"),
        "go on",
      ),
    );
  }

  async saveRatings() {
    this.areRatingsSaved = false;
    await this.act("rate", { ...this.ratings }).catch((error) => {
      this.areRatingsSaved = false;
      throw new Error(`your last rating is not saved: ${error.cause ?? error.message}`);
    });
    this.areRatingsSaved = true;
  }

  /** @param {"next" | "retry"} action */
  async goOn(action) {
    if (!this.areRatingsSaved) await this.saveRatings();
    const reply = await this.act(action);
    if (this.screen.signal.aborted) return;
    if (reply.done) this.summarise(reply);
    else this.show(reply);
  }

  /** @param {{solved: number, seconds: number}} totals Of the solved problems. */
  summarise({ solved, seconds }) {
    const { screen } = this;
    remember("visit", null);
    screen.root.replaceChildren(
      make(
        "div#summary.panel.stack.summary",
        make("h2", `${capitalised(this.mode)} finished`),
        make(
          "div.row.wide",
          figure("Solved", `${solved} of ${this.problem.count}`),
          solved ? figure("Mean time to solve", `${(seconds / solved).toFixed(1)} s`) : "",
        ),
        make(
          "div.row",
          button("#see-progress.primary", "See your progress", screen.goToProgress),
          button("", "Practise more", screen.goHome),
        ),
      ),
    );
  }
}

/**
 * @param {Screen} screen
 * @param {import("./common.js").Visit & {mode: string}} visit
 */
export async function showProblems(screen, visit) {
  const { act, state } = await openVisit(screen, visit);
  if (!screen.signal.aborted) new Sitting(screen, visit.mode, act, state).begin();
}
