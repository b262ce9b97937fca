// The page's furniture: elements, sections, cards, menus, tips and downloads. Names only ever become
// text nodes and attribute values.

/**
 * @template {keyof HTMLElementTagNameMap} Name
 * @param {Name} name
 * @param {Record<string, unknown>} [properties]
 * @param {(Node | string)[]} children
 */
export function element(name, properties = {}, ...children) {
  const made = document.createElement(name);
  Object.assign(made, properties);
  made.append(...children);
  return made;
}

/** Null if it would be empty. @param {string} title @param {(HTMLElement | null)[]} cards */
export function section(title, cards) {
  const shown = cards.filter((card) => card !== null);
  if (!shown.length) return null;
  const grid = element("div", { className: "cards" }, ...shown);
  return element("section", { id: title.toLowerCase() }, element("h2", {}, title), grid);
}

/** @typedef {{label: string, options: string[]}} Menu */

/** Hidden if there is nothing to choose. @param {Menu} menu @param {() => void} onChange */
export function menuOf({ label, options }, onChange) {
  const menu = element("select", {
    ariaLabel: label,
    hidden: options.length < 2,
    onchange: onChange,
  });
  for (const option of options) menu.add(new Option(option));
  return menu;
}

/** @param {SVGElement} svg @param {string} title */
function download(svg, title) {
  const copy = /** @type {SVGElement} */ (svg.cloneNode(true));
  copy.querySelectorAll("[data-tip]").forEach((shape) => shape.removeAttribute("data-tip"));
  copy.querySelectorAll(".transient").forEach((shape) => shape.remove());
  // XML has no way to hold most control characters.
  const text = new XMLSerializer().serializeToString(copy).replace(/[\p{Cc}\uFFFE\uFFFF]/gu, " ");
  const href = URL.createObjectURL(new Blob([text], { type: "image/svg+xml" }));
  const stem = title
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, "-")
    .replace(/^-|-$/g, "");
  element("a", { href, download: `${stem.slice(0, 80)}.svg` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/** Saves the chart that `holder` has at the time. @param {Element} holder @param {string} title */
export function saveButton(holder, title) {
  const onclick = () => download(/** @type {SVGElement} */ (holder.querySelector("svg")), title);
  return element("button", { className: "save", title: `Save as SVG: ${title}`, onclick }, "↓ SVG");
}

/** @param {string} title @param {HTMLElement[]} tools */
export function cardHeader(title, tools) {
  const toolbar = element("div", { className: "tools" }, ...tools);
  return element("header", {}, element("h3", {}, title), toolbar);
}

/**
 * A chart is drawn to the width that it has, or else drawn wider and shrunk.
 * @param {Element} holder
 */
const chartWidth = (holder) => Math.max(480, holder.clientWidth);

/**
 * A chart that is drawn on the window's "layout" event, and whenever one of its menus changes.
 * @param {string} title
 * @param {(width: number, chosen: number[]) => {svg: SVGElement, caption: string}} draw
 * @param {Menu[]} [menus]
 */
export function chartCard(title, draw, menus = []) {
  const holder = element("div", { className: "chart" });
  const caption = element("figcaption");
  const redraw = () => {
    const drawn = draw(
      chartWidth(holder),
      selects.map((select) => select.selectedIndex),
    );
    drawn.svg.setAttribute("aria-label", title);
    holder.replaceChildren(drawn.svg);
    caption.textContent = drawn.caption;
  };
  const selects = menus.map((menu) => menuOf(menu, redraw));
  addEventListener("layout", redraw);
  const header = cardHeader(title, [...selects, saveButton(holder, title)]);
  return element("figure", { className: "card" }, header, holder, caption);
}

/** Shows the data-tip of whatever the pointer is on. */
export function tipBox() {
  const tip = element("div", { className: "tip", hidden: true });
  document.addEventListener("pointermove", ({ target, clientX, clientY }) => {
    const text =
      target instanceof Element && target.closest("[data-tip]")?.getAttribute("data-tip");
    tip.hidden = !text;
    if (!text) return;
    tip.textContent = text;
    tip.style.left = `${Math.max(0, Math.min(clientX + 14, innerWidth - tip.offsetWidth - 24))}px`;
    tip.style.top = `${Math.min(clientY + 16, innerHeight - tip.offsetHeight - 8)}px`;
  });
  return tip;
}

/** The lines of a tip. @param {(string | undefined)[]} lines */
export const tipOf = (...lines) => lines.filter(Boolean).join("\n");
