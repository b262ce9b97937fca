// The page's furniture: elements, sections, cards, menus, tips and downloads. Names only ever become
// text nodes and attribute values.
import { figures } from "./data.js";
import { shown } from "./filter.js";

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

/**
 * What each menu was last set to, so that a new filter or a reload keeps it.
 * @type {Record<string, string>}
 */
export const choices = history.state?.choices ?? {};

/**
 * Hidden if there is nothing to choose.
 * @param {string} title of its card
 * @param {Menu} menu
 * @param {() => void} onChange
 */
export function menuOf(title, { label, options }, onChange) {
  const key = `${title}: ${label}`;
  const menu = element("select", { ariaLabel: label, hidden: options.length < 2 });
  for (const option of options)
    menu.add(new Option(option, option, false, option === choices[key]));
  menu.onchange = () => {
    choices[key] = menu.value;
    onChange();
  };
  return menu;
}

/** A column of a two-column paper. Drawn this wide, 12 units of text are 8 points. */
const COLUMN = { units: 360, millimetres: 85 };

/** @param {SVGSVGElement} svg @param {string[]} words what it shows @param {string} caption */
function download(svg, words, caption) {
  svg.querySelectorAll(".transient").forEach((shape) => shape.remove());
  for (const name of ["data-tip", "data-pin"])
    svg.querySelectorAll(`[${name}]`).forEach((shape) => shape.removeAttribute(name));
  for (const side of /** @type {const} */ (["width", "height"])) {
    const size = (svg.viewBox.baseVal[side] * COLUMN.millimetres) / COLUMN.units;
    svg.setAttribute(side, `${Number(size.toFixed(1))}mm`);
  }
  const name = [figures.file.replace(/\.[^.]*$/, ""), ...words, figures.where, shown.text].filter(
    Boolean,
  );
  for (const [tag, text] of [
    ["desc", caption],
    ["title", name.join(", ")],
  ]) {
    svg.prepend(document.createElementNS(svg.namespaceURI, tag));
    svg.children[0].textContent = text;
  }
  // XML has no way to hold most control characters.
  const text = new XMLSerializer().serializeToString(svg).replace(/[\p{Cc}\uFFFE\uFFFF]/gu, " ");
  const href = URL.createObjectURL(new Blob([text], { type: "image/svg+xml" }));
  const stem = name
    .join(" ")
    .toLowerCase()
    .replaceAll("'", "")
    .replace(/[^\p{L}\p{N}]+/gu, "-")
    .slice(0, 120)
    .replace(/^-|-$/g, "");
  element("a", { href, download: `${stem}.svg` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
}

/**
 * Saves a chart, drawn anew at the width of a paper's column.
 * @param {string} title
 * @param {(width: number) => {svg: SVGSVGElement, caption: string, words: string[]}} draw
 */
export function saveButton(title, draw) {
  const onclick = () => {
    const { svg, caption, words } = draw(COLUMN.units);
    download(svg, [title, ...words], caption);
  };
  return element("button", { className: "save", title: `Save as SVG: ${title}`, onclick }, "↓ SVG");
}

/** @param {string} title @param {HTMLElement[]} tools */
export function cardHeader(title, tools) {
  const toolbar = element("div", { className: "tools" }, ...tools);
  return element("header", {}, element("h3", {}, title), toolbar);
}

/**
 * Holds a chart, which is drawn at its own size so that its text is never shrunk. One that needs
 * more room scrolls, under its labels.
 * @param {(width: number) => void} redraw called on its "layout" event
 */
export function chartHolder(redraw) {
  const holder = element("div", { className: "chart" });
  holder.addEventListener("layout", () => redraw(Math.max(240, holder.clientWidth)));
  holder.onscroll = () => {
    for (const group of holder.querySelectorAll("[data-pin]")) {
      const axes = group.getAttribute("data-pin") ?? "";
      const [x, y] = [
        axes.includes("x") && holder.scrollLeft,
        axes.includes("y") && holder.scrollTop,
      ];
      group.setAttribute("transform", `translate(${Number(x)} ${Number(y)})`);
    }
  };
  return holder;
}

/** @param {Element} holder */
export const layOut = (holder) => holder.dispatchEvent(new Event("layout"));

/**
 * A chart that is drawn when the page is laid out, and whenever one of its menus changes.
 * @param {string} title
 * @param {(width: number, chosen: number[]) => {svg: SVGSVGElement, caption: string}} draw
 * @param {Menu[]} [menus]
 */
export function chartCard(title, draw, menus = []) {
  const caption = element("figcaption");
  const drawChosen = (/** @type {number} */ width) => ({
    ...draw(
      width,
      selects.map((select) => select.selectedIndex),
    ),
    words: selects.filter((select) => !select.hidden).map((select) => select.value),
  });
  const holder = chartHolder((width) => {
    const drawn = drawChosen(width);
    drawn.svg.setAttribute("aria-label", title);
    holder.replaceChildren(drawn.svg);
    holder.scrollTo(0, 0);
    caption.textContent = drawn.caption;
  });
  const selects = menus.map((menu) => menuOf(title, menu, () => layOut(holder)));
  const header = cardHeader(title, [...selects, saveButton(title, drawChosen)]);
  return element("figure", { className: "card" }, header, holder, caption);
}

/**
 * A finger is wider than a marker, so a tap takes the nearest within reach.
 * @param {PointerEvent} event
 */
function tipAt({ target, clientX, clientY, pointerType }) {
  if (!(target instanceof Element)) return "";
  let [nearest, reach] = [target.closest("[data-tip]"), 24];
  const shapes =
    nearest || pointerType === "mouse" ? [] : target.closest("svg")?.querySelectorAll("[data-tip]");
  for (const shape of shapes ?? []) {
    const { left, right, top, bottom } = shape.getBoundingClientRect();
    const gap = Math.hypot(
      Math.max(left - clientX, 0, clientX - right),
      Math.max(top - clientY, 0, clientY - bottom),
    );
    if (gap < reach) [nearest, reach] = [shape, gap];
  }
  return nearest?.getAttribute("data-tip") ?? "";
}

/** Shows the data-tip of whatever is pointed at or tapped. */
export function tipBox() {
  const tip = element("div", { className: "tip", hidden: true });
  const show = (/** @type {PointerEvent} */ event) => {
    tip.textContent = tipAt(event);
    tip.hidden = !tip.textContent;
    const { clientWidth, clientHeight } = document.documentElement;
    const above = event.clientY - tip.offsetHeight - 28; // where no finger covers it
    const top = event.pointerType !== "mouse" && above > 0 ? above : event.clientY + 16;
    tip.style.left = `${Math.max(0, Math.min(event.clientX + 14, clientWidth - tip.offsetWidth - 8))}px`;
    tip.style.top = `${Math.min(top, clientHeight - tip.offsetHeight - 8)}px`;
  };
  document.addEventListener("pointermove", show);
  document.addEventListener("pointerup", show);
  document.addEventListener("pointercancel", () => (tip.hidden = true));
  return tip;
}

/** The lines of a tip. @param {(string | undefined)[]} lines */
export const tipOf = (...lines) => lines.filter(Boolean).join("\n");
