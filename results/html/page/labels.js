// How wide a text is, and how labels are shortened to fit a chart.
import { grouped } from "./data.js";

export const FONT = "Inter, Helvetica, Arial, sans-serif";
const ruler = /** @type {CanvasRenderingContext2D} */ (
  document.createElement("canvas").getContext("2d")
);
ruler.font = `12px ${FONT}`;

/** @param {string} text */
export const widthOf = (text) => ruler.measureText(text).width;

/** @param {string[]} texts @param {number} most */
export const widestOf = (texts, most) =>
  Math.min(
    most,
    texts.reduce((widest, text) => Math.max(widest, widthOf(text)), 0),
  );

const KEY = / (\w+)=/g;

/** The keys of the parameters in a label. @param {string} label */
export const keysOf = (label) => [...label.matchAll(KEY)].map((match) => match[1]);

/**
 * The longest text that fits, of those that `cut` makes from so many letters.
 * @param {number} most
 * @param {number} room
 * @param {(kept: number) => string} cut
 */
function longestFit(most, room, cut) {
  for (let kept = Math.min(most, 100); kept > 1; kept--)
    if (widthOf(cut(kept)) <= room) return cut(kept);
  return "…";
}

/**
 * A label of several parameters first loses their keys, which tell no labels apart. Then it is
 * shortened in the middle, since labels tend to differ at the end.
 * @param {string} text
 * @param {number} room
 */
export function fitted(text, room) {
  if (widthOf(text) <= room) return text;
  const bare = keysOf(text).length > 1 ? text.replace(KEY, " ") : text;
  if (widthOf(bare) <= room) return bare;
  const letters = [...bare];
  return longestFit(letters.length, room, (kept) => {
    const head = Math.floor(kept / 3);
    return `${letters.slice(0, head).join("")}…${letters.slice(head - kept).join("")}`;
  });
}

/**
 * Keeps the start of a label, and the place where it parts from the others.
 * @param {string} label
 * @param {string[]} others
 * @param {number} room
 */
function aroundDifference(label, others, room) {
  const letters = [...label];
  const parting = Math.max(
    ...others.map((other) => {
      const theirs = [...other];
      return letters.findIndex((letter, i) => letter !== theirs[i]);
    }),
  );
  return longestFit(letters.length, room, (kept) => {
    const head = Math.floor(kept / 3);
    const start = Math.max(head, Math.min(parting - head, letters.length - kept + head));
    const end = start + kept - head;
    const gaps = [start > head, end < letters.length].map((gap) => (gap ? "…" : ""));
    return [...letters.slice(0, head), gaps[0], ...letters.slice(start, end), gaps[1]].join("");
  });
}

/**
 * Fits the labels of one chart, so that those that differ still do. A number is the last resort.
 * @param {string[]} labels
 * @param {number} room
 */
export function fittedApart(labels, room) {
  const short = new Map(labels.map((label) => [label, fitted(label, room)]));
  const clashes = () =>
    [...grouped([...short.keys()], (label) => short.get(label)).values()].filter(
      (group) => group.length > 1,
    );
  for (const group of clashes())
    for (const label of group) short.set(label, aroundDifference(label, group, room));
  for (const label of clashes().flat()) {
    const number = ` #${labels.indexOf(label) + 1}`;
    short.set(label, fitted(label, room - widthOf(number)) + number);
  }
  return labels.map((label) => short.get(label) ?? "");
}
