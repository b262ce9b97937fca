// What all screens share: calls to the server, and small ways to build and word things.

/** @typedef {[number, number]} Cell */
/** @typedef {{piece: string, cells: Cell[]}} Shape */
/** @typedef {Shape & {facing: string, x: number, y: number}} Placement */
/** @typedef {Record<string, {cells: Cell[], right: Cell[], left: Cell[]}[]>} Pieces By facing. */
/** @typedef {{value: number | null, low: number | null, high: number | null}} Estimate */

/**
 * @typedef {object} Screen
 * @property {HTMLElement} root
 * @property {AbortSignal} signal Fires when the player leaves.
 * @property {string} player
 * @property {Pieces} pieces
 * @property {() => void} goHome
 * @property {() => void} goToProgress
 */

/** @type {Record<string, string>} */
export const GOALS = { double: "T-spin Double", triple: "T-spin Triple", tetris: "Four rows" };

/**
 * @param {string} name
 * @param {object} request
 * @returns {Promise<any>}
 */
export async function call(name, request) {
  const response = await fetch(`api/${name}`, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    keepalive: true,
    body: JSON.stringify(request),
  }).catch(() => {
    const cause = "the trainer has stopped";
    throw new Error(`${cause}; all that you finished is saved`, { cause });
  });
  const reply = await response.json();
  if (!response.ok) throw new Error(reply.error);
  return reply;
}

/** @param {string} message "" takes the last one away. */
export function showAlert(message) {
  const element = /** @type {HTMLElement} */ (document.getElementById("alert"));
  element.textContent = `${capitalised(message)}.`;
  element.hidden = !message;
}

/**
 * What this tab keeps through a reload.
 * @param {string} name
 * @returns {any} Null if there is nothing.
 */
export function recall(name) {
  return JSON.parse(sessionStorage.getItem(name) ?? "null");
}

/**
 * @param {string} name
 * @param {object | null} value
 */
export function remember(name, value) {
  sessionStorage.setItem(name, JSON.stringify(value));
}

/** @typedef {(action: string, details?: object) => Promise<any>} Act */
/** @typedef {{ticket?: string, mode?: string, level?: string}} Visit */

/**
 * Opens a set or a match, or goes on with the one that has a ticket.
 * @param {Screen} screen
 * @param {Visit} visit
 * @returns {Promise<{act: Act, state: any}>} Acts reach the server in their order.
 */
export async function openVisit(screen, visit) {
  const { ticket } = visit.ticket ? visit : await call("open", { player: screen.player, ...visit });
  let last = Promise.resolve();
  /** @type {Act} */
  const act = (action, details) => {
    const send = () => call("act", { ticket, action, ...details });
    showAlert("");
    return (last = last.then(send, send));
  };
  const state = await act(visit.ticket ? "resume" : "next");
  if (!screen.signal.aborted) remember("visit", { ...visit, ticket });
  return { act, state };
}

/**
 * @param {string} selector A tag, then any of #id and .class.
 * @param {(Node | string)[]} children
 */
export function make(selector, ...children) {
  const [tag, ...marks] = selector.split(/(?=[.#])/);
  const element = document.createElement(tag);
  for (const mark of marks) {
    if (mark[0] === "#") element.id = mark.slice(1);
    else element.classList.add(mark.slice(1));
  }
  element.append(...children);
  return element;
}

/**
 * A click leaves no focus on it, so that Space and Enter still go to the game.
 * @param {string} marks
 * @param {string} label
 * @param {() => void} action
 */
export function button(marks, label, action) {
  const element = /** @type {HTMLButtonElement} */ (make(`button${marks}`, label));
  element.addEventListener("click", (event) => {
    if (event.detail > 0) element.blur();
    action();
  });
  return element;
}

/**
 * A row of buttons of which one is pressed.
 * @param {string} id
 * @param {Record<string, string>} labels By value.
 * @param {string} chosen
 * @param {(value: string) => void} choose
 */
export function chooser(id, labels, chosen, choose) {
  const row = make(`div#${id}.row`);
  for (const [value, label] of Object.entries(labels)) {
    const option = button(`#${id}-${value}`, label, () => {
      for (const other of row.children) other.setAttribute("aria-pressed", `${other === option}`);
      choose(value);
    });
    option.setAttribute("aria-pressed", `${value === chosen}`);
    row.append(option);
  }
  return row;
}

/** @param {string} text */
export function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/**
 * @param {string} label
 * @param {string} value
 */
export function figure(label, value) {
  return make("div", make("h3", label), make("div.figure", value));
}
