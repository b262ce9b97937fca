// The frame of the page, and its first screen.

import {
  GOALS,
  button,
  call,
  capitalised,
  chooser,
  make,
  recall,
  remember,
  showAlert,
} from "./common.js";
import { repeatSettings } from "./keys.js";
import { showMatch } from "./match.js";
import { showProblems } from "./problems.js";
import { showProgress } from "./progress.js";
import { Well } from "./well.js";

/** @typedef {import("./common.js").Screen} Screen */
/** @typedef {{name: string, count: number, limit: number | null}} Mode */

/** @type {Record<string, string>} */
const PURPOSES = {
  rating: "Take your time, and say how interesting and how difficult each problem was.",
  test: "Easy, middling and hard problems, the same every time, with no answers. Take it before and after training.",
  training: "New problems against the clock, each followed by its answer.",
};

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

const nameInput = /** @type {HTMLInputElement} */ (byId("player"));
/** @type {{goal: string, steps: number}} */
const choices = recall("choices") ?? { goal: "double", steps: 2 };
let leaving = new AbortController();

addEventListener("unhandledrejection", (event) => {
  showAlert(`${event.reason?.message}`);
  event.preventDefault();
});

/**
 * @typedef {object} Hello
 * @property {import("./common.js").Pieces} pieces
 * @property {Mode[]} modes
 * @property {object} players By name.
 * @property {string | null} player
 * @property {string | null} named By --player.
 * @property {string | null} log
 * @property {boolean} from_file
 */

/** @type {Hello} */
let hello;

/**
 * @param {(screen: Screen) => Promise<void>} show
 * @param {string} tab The button of the header that leads here, if any.
 * @returns {Promise<void>}
 */
function go(show, tab = "") {
  leaving.abort();
  leaving = new AbortController();
  remember("visit", null);
  showAlert("");
  for (const id of ["home", "progress"]) byId(id).setAttribute("aria-current", `${id === tab}`);
  nameInput.value = nameInput.value.trim() || "Player";
  nameInput.disabled = !tab;
  return show({
    root: byId("screen"),
    signal: leaving.signal,
    player: nameInput.value,
    pieces: hello.pieces,
    goHome: () => go(showHome, "home"),
    goToProgress: () => go(showProgress, "progress"),
  }).catch((error) => {
    nameInput.disabled = false;
    throw error;
  });
}

function illustration() {
  const well = new Well(5);
  well.load(["..SS......", "#SSTTT####", "#LLLT#####", "#L######.#"]);
  well.draw();
  return well.canvas;
}

/**
 * @param {Mode} mode
 * @param {Node | string} note
 */
function modeCard({ name, count, limit }, note) {
  // A set of four-step problems takes seconds to make.
  const begin = button(`#start-${name}.primary`, "Start", async () => {
    Object.assign(begin, { disabled: true, textContent: "Making problems…" });
    await go((screen) => showProblems(screen, { mode: name, ...choices })).finally(() =>
      Object.assign(begin, { disabled: false, textContent: "Start" }),
    );
  });
  const size = count === 1 ? "1 problem" : `${count} problems`;
  return make(
    "div.panel.stack",
    make(
      "div",
      make(`h2.mode-${name}`, capitalised(name)),
      make("p.quiet.small", `${size}, ${limit ? `${limit} s each` : "no time limit"}`),
    ),
    make("p", PURPOSES[name]),
    note,
    begin,
  );
}

/** @param {{rated: number, ratings_needed: number}} progress */
function tasteNote({ rated, ratings_needed: needed }) {
  if (hello.from_file) return "";
  if (rated >= needed)
    return make("p#taste.badge", `★ Picked for your taste, from ${rated} ratings`);
  const bar = make("div");
  bar.style.width = `${(100 * rated) / needed}%`;
  const text = `Rate ${needed - rated} more, and it picks what you enjoy.`;
  return make("div#taste.stack.tight", make("div.meter", bar), make("p.quiet.small", text));
}

function problemChoices() {
  const steps = { 1: "1", 2: "2", 3: "3", 4: "4" };
  return make(
    "div.panel.row.wide",
    make(
      "div.stack.tight",
      make("h3", "Goal"),
      chooser("goal", GOALS, choices.goal, (goal) => (choices.goal = goal)),
    ),
    make(
      "div.stack.tight",
      make("h3", "Pieces to place"),
      chooser("steps", steps, `${choices.steps}`, (count) => (choices.steps = Number(count))),
    ),
    hello.from_file
      ? make("p.quiet.small", "These apply to the test. Rating and training use your file.")
      : "",
  );
}

function matchCard() {
  const levels = ["easy", "medium", "hard"].map((level) =>
    button(`#play-${level}`, capitalised(level), () => go((screen) => showMatch(screen, { level }))),
  );
  return make(
    "div.panel.row.apart",
    make(
      "div",
      make("h2", "Match"),
      make("p", "Best of three against the computer, which places a piece whenever you do."),
    ),
    make("div.row", ...levels),
  );
}

/** @param {Screen} screen */
async function showHome({ root, player, signal }) {
  const progress = await call("progress", { player });
  if (signal.aborted) return;
  const pitch =
    "Each problem gives you a field and a few pieces. Place them so that a T can twist in under a roof and clear its rows. Any way that works counts.";
  root.replaceChildren(
    make(
      "div#menu.stack",
      make(
        "div.hero",
        illustration(),
        make("div.stack.tight", make("h2", "Learn to see T-spins coming"), make("p.quiet", pitch)),
      ),
      problemChoices(),
      make(
        "div.cards",
        ...hello.modes.map((mode) =>
          modeCard(mode, mode.name === "training" ? tasteNote(progress) : ""),
        ),
      ),
      matchCard(),
      repeatSettings(),
      make("p.quiet.small", `Every attempt is saved at once in ${hello.log ?? "the log"}.`),
    ),
  );
}

// Redrawing the whole first screen here would swallow the click on Start that ends the typing.
async function changePlayer() {
  if (document.getElementById("report")) return go(showProgress, "progress");
  const progress = await call("progress", { player: nameInput.value.trim() || "Player" });
  document.getElementById("taste")?.replaceWith(tasteNote(progress));
}

async function start() {
  hello = await call("hello", {});
  const kept = recall("player");
  nameInput.value = kept?.named === hello.named ? kept.name : (hello.player ?? "");
  addEventListener("pagehide", () => {
    remember("player", { name: nameInput.value, named: hello.named });
    remember("choices", choices);
  });
  nameInput.addEventListener("change", changePlayer);
  byId("players").append(...Object.keys(hello.players).map((name) => new Option(name)));
  byId("home").addEventListener("click", () => go(showHome, "home"));
  byId("progress").addEventListener("click", () => go(showProgress, "progress"));
  const visit = recall("visit");
  if (!visit) return go(showHome, "home");
  await go((screen) => (visit.level ? showMatch : showProblems)(screen, visit)).catch(
    async (error) => {
      await go(showHome, "home");
      throw error;
    },
  );
}

start();
