// The page's one filter. It picks matches as --where does, and every section shows only those.
import { figures, matches } from "./data.js";

/** @import {Entrant, Row} from "./data.js" */

/**
 * @typedef {object} Condition
 * @property {(match: Row) => boolean} holds
 * @property {(agent: number) => boolean} [names] the agents that it singles out
 */

/** @param {Row} match @returns {number[]} */
export const agentsOf = (match) =>
  [match.agent_a, match.agent_b, ...(match.more_agents ?? [])].filter((agent) => agent !== null);

/** @param {string} a @param {string} b */
const isSameValue = (a, b) => a.toLowerCase() === b || (a !== "" && b !== "" && +a === +b);

/** A number must be all of a value. Other text may be part of a label. @param {string} word */
function wordTest(word) {
  return (/** @type {Entrant} */ { label }) =>
    Number.isNaN(+word)
      ? label.toLowerCase().includes(word)
      : label.split(/[\s=:,]/).some((part) => isSameValue(part, word));
}

/** @param {(agent: Entrant) => boolean} test @returns {Condition} */
function eitherAgent(test) {
  const passes = figures.agents.map(test);
  return {
    holds: (match) => agentsOf(match).some((row) => passes[row]),
    names: (row) => passes[row],
  };
}

/** @param {(variant: Entrant) => boolean} test @returns {Condition} */
function onVariant(test) {
  const passes = figures.variants.map(test);
  return { holds: (match) => passes[match.variant] };
}

/** @param {string} word @returns {Condition} */
function wordCondition(word) {
  const isState = (/** @type {Row} */ { status, verdict }) =>
    status === word || verdict.toLowerCase() === word;
  if (matches.some(isState)) return { holds: isState };
  const [variant, agent] = [onVariant(wordTest(word)), eitherAgent(wordTest(word))];
  const ofVariants = figures.variants.some(wordTest(word));
  return ofVariants ? { holds: (match) => variant.holds(match) || agent.holds(match) } : agent;
}

/** @param {string} key @param {string[]} values any of which will do @returns {Condition} */
function keyCondition(key, values) {
  const [, owner, name] = /** @type {string[]} */ (key.match(/^(?:(game|agent)\.)?(.*)$/));
  const has = (/** @type {string | undefined} */ text) =>
    text !== undefined && values.some((value) => isSameValue(text, value));
  const valueOf = (/** @type {Entrant} */ { params }) =>
    Object.entries(params).find(([known]) => known.toLowerCase() === name)?.[1];
  const isCalled = (/** @type {Entrant} */ one) => [one.label, one.name, one.engine].some(has);
  if (["status", "verdict"].includes(key)) return { holds: (match) => has(match[key]) };
  if (["game", "variant"].includes(key)) return onVariant(isCalled);
  if (["agent", "name", "algorithm"].includes(key)) return eitherAgent(isCalled);
  if (owner !== "agent" && figures.variants.some((one) => valueOf(one) !== undefined))
    return onVariant((one) => has(valueOf(one)));
  const either = eitherAgent((one) => has(valueOf(one)));
  if (owner) return either;
  const differs = eitherAgent((one) => valueOf(one) !== undefined && !has(valueOf(one)));
  return { holds: (match) => either.holds(match) && !differs.holds(match) };
}

/** @param {string} text */
function conditionsOf(text) {
  const words = text
    .toLowerCase()
    .replace(/\s*=\s*/g, "=")
    .split(/\s+/)
    .filter(Boolean);
  /** @type {Map<string, string[]>} */
  const values = new Map();
  const conditions = [];
  for (const word of words) {
    const [, key, value] = word.match(/^([^=]+)=(.+)$/) ?? [];
    if (key) values.set(key, [...(values.get(key) ?? []), value]);
    else conditions.push(wordCondition(word.replace(/^=/, "")));
  }
  return [...conditions, ...[...values].map(([key, wanted]) => keyCondition(key, wanted))];
}

/** What the filter lets through. Its functions take rows of the results file's tables. */
export const shown = {
  text: "",
  matches,
  /** Some variants are hidden, so a figure over all of them would mislead. */
  hidesVariants: false,
  /** @type {(row: number) => boolean} */
  match: () => true,
  /** @type {(row: number) => boolean} */
  variant: () => true,
  /** It plays in a match that is shown. @type {(row: number) => boolean} */
  opponent: () => true,
  /** Likewise, and is among any that the filter names. @type {(row: number) => boolean} */
  agent: () => true,
};

/** @param {string} text */
export function setFilter(text) {
  const conditions = conditionsOf(text);
  const kept = matches.filter((match) => conditions.every(({ holds }) => holds(match)));
  const rows = new Set(kept.map((match) => match.match));
  const variants = new Set(kept.map((match) => match.variant));
  const agents = new Set(kept.flatMap(agentsOf));
  const naming = conditions.filter(({ names }) => names);
  shown.text = text.trim();
  shown.matches = kept;
  shown.hidesVariants = matches.some((match) => !variants.has(match.variant));
  shown.match = (row) => rows.has(row);
  shown.variant = (row) => variants.has(row);
  shown.opponent = (row) => agents.has(row);
  shown.agent = (row) =>
    agents.has(row) && (!naming.length || naming.some(({ names }) => names?.(row)));
}
