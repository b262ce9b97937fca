// Puts the page together.
import { figures, matches, plain, shapes, total } from "./data.js";
import { designSection } from "./design.js";
import { element, tipBox } from "./dom.js";
import { findingsSection } from "./findings.js";
import { gamesSection } from "./games.js";
import { strengthSection, sweepsSection } from "./strength.js";
import { tablesSection } from "./tables.js";
import { trialsSection } from "./trials.js";

/** @param {string} title */
function masthead(title) {
  const agents = new Set(
    matches.flatMap((match) => [match.agent_a, match.agent_b ?? match.agent_a]),
  );
  /** @type {[number, string, string][]} */
  const counts = [
    [total(matches.map((match) => match.trials)), "trial", "trials"],
    [matches.length, "match", "matches"],
    [agents.size, "agent", "agents"],
    [shapes.length, "variant", "variants"],
  ];
  const tiles = counts.map(([count, one, many]) =>
    element("li", {}, element("b", {}, plain(count)), ` ${count === 1 ? one : many}`),
  );
  return element(
    "header",
    { className: "masthead" },
    element("h1", {}, title),
    element("ul", {}, ...tiles),
  );
}

/** @param {HTMLElement[]} sections */
function navigation(sections) {
  const links = sections.map(({ id }) => element("a", { href: `#${id}` }, id));
  return element("nav", {}, element("div", {}, element("b", {}, "Marathon"), ...links));
}

function colophon() {
  const config = element(
    "details",
    { hidden: !figures.config },
    element("summary", {}, "The config"),
  );
  config.append(element("pre", {}, figures.config));
  return element("footer", {}, config, `Made by Marathon ${figures.version} from ${figures.file}.`);
}

function showReport() {
  const title = figures.name || figures.file;
  const [strength, design] = [strengthSection(), designSection()];
  const leading = figures.design.searched ? [design, strength] : [strength, design];
  const all = [
    findingsSection(),
    ...leading,
    sweepsSection(),
    gamesSection(),
    trialsSection(),
    tablesSection(),
  ];
  const sections = all.filter((part) => part !== null);
  document.title = `${title} · Marathon`;
  document.body.append(
    navigation(sections),
    element("main", {}, masthead(title), ...sections, colophon()),
    tipBox(),
  );
  let drawnFor = 0;
  const layOut = () => {
    if (innerWidth !== drawnFor) dispatchEvent(new Event("layout"));
    drawnFor = innerWidth;
  };
  addEventListener("resize", layOut);
  layOut();
}

showReport();
