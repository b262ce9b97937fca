// Shows the findings and warnings. They are made in results/report/findings/, for the terminal too.
import { figures } from "./data.js";
import { element } from "./dom.js";

export function findingsSection() {
  const [lead = "", ...rest] = figures.findings;
  const cautions = [figures.caution, figures.warnings.replace(/^warning: /gm, "").trim()];
  return element(
    "section",
    { id: "findings", className: "card", ariaLabel: "Findings" },
    element("p", { className: "lead" }, lead),
    element("ul", {}, ...rest.map((sentence) => element("li", {}, sentence))),
    ...cautions.filter(Boolean).map((text) => element("p", { className: "caution" }, text)),
  );
}
