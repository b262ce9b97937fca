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
    throw new Error("the trainer has stopped; all that you finished is saved");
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
 * Opens a set or a match, and returns the function that acts in it.
 * @param {Screen} screen
 * @param {object} choices
 * @returns {Promise<(action: string, details?: object) => Promise<any>>}
 */
export async function openVisit(screen, choices) {
  const { ticket } = await call("open", { player: screen.player, ...choices });
  return (action, details) => {
    showAlert("");
    return call("act", { ticket, action, ...details });
  };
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

/**
 * Hears the keys that the browser or a focused control has no use for.
 * @param {AbortSignal} signal
 * @param {(key: string, event: KeyboardEvent) => boolean} handle Whether it took the key.
 */
export function onKey(signal, handle) {
  /** @param {KeyboardEvent} event */
  const listener = (event) => {
    const presses = event.target instanceof HTMLButtonElement && [" ", "Enter"].includes(event.key);
    const isShortcut = event.ctrlKey || event.metaKey || event.altKey;
    if (presses || isShortcut || event.defaultPrevented) return;
    if (handle(event.key.toLowerCase(), event)) event.preventDefault();
  };
  addEventListener("keydown", listener, { signal });
}

/**
 * For saving what is unfinished, whether the player goes to another screen or closes the page.
 * @param {AbortSignal} signal
 * @param {() => void} action
 */
export function onLeave(signal, action) {
  signal.addEventListener("abort", action);
  addEventListener("pagehide", action, { signal });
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
