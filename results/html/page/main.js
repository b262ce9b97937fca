// Puts the page together.
import { counted, figures, matches, plain, shapes, total } from "./data.js";
import { designSection } from "./design.js";
import { choices, element, layOut, tipBox } from "./dom.js";
import { agentsOf, setFilter, shown } from "./filter.js";
import { findingsSection } from "./findings.js";
import { gamesSection } from "./games.js";
import { sweepsSection } from "./parameters.js";
import { payoffsSection } from "./payoffs.js";
import { playtestSection } from "./playtest.js";
import { progressSection } from "./progress.js";
import { strengthSection } from "./strength.js";
import { peopleSection, tablesSection } from "./tables.js";
import { trialsSection } from "./trials.js";

/** @param {string} title */
function masthead(title) {
  const agents = new Set(matches.flatMap(agentsOf));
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
    element(
      "div",
      {},
      element("h1", {}, title),
      element(
        "p",
        { className: "where", hidden: !figures.where },
        `Only the matches where ${figures.where}.`,
      ),
    ),
    element("ul", {}, ...tiles),
  );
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

/** Those that the filter leaves something in. */
function sectionsShown() {
  if (!shown.matches.length) return [];
  const [payoffs, strength, design] = [payoffsSection(), strengthSection(), designSection()];
  const leading = figures.design.searched
    ? [design, payoffs, strength]
    : [payoffs, strength, design];
  const all = [
    progressSection(),
    ...leading,
    peopleSection(),
    sweepsSection(),
    playtestSection(),
    gamesSection(),
    trialsSection(),
    tablesSection(),
  ];
  return all.filter((part) => part !== null);
}

function describeFilter() {
  if (shown.matches.length === matches.length) return "";
  if (!shown.matches.length)
    return (
      "No match passes the filter. " +
      "A bare parameter must hold for both agents, and agent.KEY=VALUE for either."
    );
  return (
    `The filter shows ${plain(shown.matches.length)} of ${counted(matches.length, "match", "matches")}. ` +
    "The findings, ratings and pooled figures still count the others; " +
    "marathon report --where leaves them out."
  );
}

/**
 * The page of a running experiment loads itself again as it was, but not under a reader's hands.
 * @param {number} seconds
 * @param {HTMLInputElement} filter
 */
function reloadAfter(seconds, filter) {
  const reload = () => {
    history.replaceState({ choices, filter: filter.value, top: scrollY }, "");
    location.reload();
  };
  let timer = setTimeout(reload, 1000 * seconds);
  for (const event of ["pointerdown", "keydown"])
    addEventListener(event, () => {
      clearTimeout(timer);
      timer = setTimeout(reload, 1000 * Math.max(seconds, 20));
    });
}

function showReport() {
  const title = figures.name || figures.file;
  const before = history.state;
  history.replaceState(null, "");
  const filter = element("input", {
    type: "search",
    placeholder: "Filter",
    title: "Part of a name, or KEY=VALUE as in playouts=100",
    ariaLabel: "Filter",
    autocapitalize: "off",
    value: before?.filter ?? "",
  });
  const [links, body] = [element("div", { className: "links" }), element("div")];
  const notice = element("p", { className: "caution narrowed", ariaLive: "polite" });
  const findings = findingsSection();
  document.title = `${title} · Marathon`;
  document.body.append(
    element("nav", {}, element("div", {}, element("b", {}, "Marathon"), links, filter)),
    element("main", {}, masthead(title), notice, findings, body, colophon()),
    tipBox(),
  );
  let drawnFor = 0;
  const layOutAll = () => {
    drawnFor = innerWidth;
    body.querySelectorAll(".chart").forEach(layOut);
  };
  const fill = () => {
    setFilter(filter.value);
    const sections = sectionsShown();
    notice.textContent = describeFilter();
    notice.hidden = !notice.textContent;
    links.replaceChildren(
      ...[findings, ...sections].map(({ id }) => element("a", { href: `#${id}` }, id)),
    );
    body.replaceChildren(...sections);
    layOutAll();
  };
  // A large page waits for a pause in the typing.
  let pause = 0;
  filter.oninput = () => {
    clearTimeout(pause);
    if (matches.length > 1000) pause = window.setTimeout(fill, 250);
    else fill();
  };
  addEventListener("resize", () => innerWidth !== drawnFor && layOutAll());
  fill();
  if (before) scrollTo(0, before.top);
  if (figures.progress.live) reloadAfter(figures.progress.live.interval, filter);
}

showReport();
