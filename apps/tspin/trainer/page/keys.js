// The keyboard: who hears it, what is typed ahead of the server, and how held keys repeat.

import { make } from "./common.js";

/** @typedef {{press: (key: string, event: KeyboardEvent) => boolean, release?: (key: string) => void}} Listener */

/** @type {Set<Listener>} */
const listeners = new Set();

/** @type {KeyboardEvent[]} What was typed while the server answered. */
let early = [];
let waits = 0;

/** @param {KeyboardEvent} event @returns {boolean} Whether a listener took it. */
function deliver(event) {
  const key = event.key.toLowerCase();
  if (event.type === "keydown") return [...listeners].some(({ press }) => press(key, event));
  for (const { release } of listeners) release?.(key);
  return false;
}

/** @param {KeyboardEvent} event */
function hear(event) {
  if (listeners.size === 0) return;
  if (event.type === "keydown") {
    const presses = event.target instanceof HTMLButtonElement && [" ", "Enter"].includes(event.key);
    if (presses || event.ctrlKey || event.metaKey || event.altKey) return;
  }
  if (waits) early.push(event);
  if (waits ? /^(Arrow.*| )$/.test(event.key) : deliver(event)) event.preventDefault();
}

addEventListener("keydown", hear);
addEventListener("keyup", hear);
addEventListener("blur", () => {
  // No release will be heard of the keys that are down.
  for (const key of ["ArrowLeft", "ArrowRight", "ArrowDown"])
    hear(new KeyboardEvent("keyup", { key }));
});

/**
 * Hears the keys that the browser or a focused control has no use for.
 * @param {AbortSignal} signal
 * @param {Listener["press"]} press Says whether it took the key.
 * @param {Listener["release"]} [release]
 */
export function onKey(signal, press, release) {
  const listener = { press, release };
  listeners.add(listener);
  signal.addEventListener("abort", () => {
    listeners.delete(listener);
    early = [];
  });
}

/**
 * Keys that are pressed during the work act after it, in order, unless it fails.
 * @param {() => Promise<void>} work
 */
export async function keepingKeys(work) {
  waits++;
  try {
    await work();
  } catch (error) {
    early = early.filter((event) => event.type === "keyup");
    throw error;
  } finally {
    waits--;
    while (!waits && early.length) deliver(/** @type {KeyboardEvent} */ (early.shift()));
  }
}

const RATES = {
  delay: { label: "Delay (DAS)", usual: 150, most: 1000 },
  sideways: { label: "Sideways (ARR)", usual: 30, most: 500 },
  down: { label: "Soft drop", usual: 30, most: 500 },
};

/**
 * In milliseconds. It is kept in a cookie, which unlike the page's storage outlives the port.
 * @param {keyof RATES} name
 */
export function repeatRate(name) {
  const kept = document.cookie.match(`\\btspin-${name}=(\\d+)`);
  return kept ? Number(kept[1]) : RATES[name].usual;
}

export function repeatSettings() {
  const fields = /** @type {(keyof RATES)[]} */ (Object.keys(RATES)).map((name) => {
    const { label, most } = RATES[name];
    const input = /** @type {HTMLInputElement} */ (make(`input#repeat-${name}`));
    Object.assign(input, { type: "number", min: 0, max: most, required: true });
    input.value = `${repeatRate(name)}`;
    input.addEventListener("change", () => {
      if (input.reportValidity())
        document.cookie = `tspin-${name}=${input.valueAsNumber}; max-age=31536000; samesite=strict`;
    });
    return make("label", label, input);
  });
  return make(
    "div.panel.stack.tight",
    make("h3", "Held keys, in milliseconds; 0 is at once"),
    make("div.row.wide", ...fields),
  );
}

/** Repeats the step of the newest of the keys that are down. */
export class Repeater {
  /** @type {string[]} */
  #keys = [];
  #timer = 0;

  /**
   * @param {(key: string, isToTheEnd: boolean) => void} step
   * @param {number} delay
   * @param {number} interval
   */
  constructor(step, delay, interval) {
    this.step = step;
    this.delay = delay;
    this.interval = interval;
  }

  /** @param {string} key */
  press(key) {
    this.#keys = [...this.#keys.filter((other) => other !== key), key];
    this.step(key, this.delay + this.interval === 0);
    this.#repeatAfter(this.delay);
  }

  /** @param {string} key */
  release(key) {
    const wasNewest = key === this.#keys.at(-1);
    this.#keys = this.#keys.filter((other) => other !== key);
    if (wasNewest) this.#repeatAfter(this.delay);
  }

  stop() {
    clearTimeout(this.#timer);
  }

  /** @param {number} wait */
  #repeatAfter(wait) {
    const key = this.#keys.at(-1);
    this.stop();
    if (!key) return;
    this.#timer = setTimeout(() => {
      this.step(key, this.interval === 0);
      this.#repeatAfter(this.interval || 16);
    }, wait);
  }
}
