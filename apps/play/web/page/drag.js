// Lets a mouse or a finger carry a piece from site to site.

/** A pointer that travels less, in pixels, has clicked. */
const LEAST_TRAVEL = 6;

/**
 * @param {HTMLElement} holder of the board
 * @param {(site: number) => SVGGraphicsElement | undefined} lift gives the piece, if it may move
 * @param {(site: number) => void} drop -1 is off the board
 */
export function allowDragging(holder, lift, drop) {
  /** @type {{from: number, x: number, y: number, piece?: SVGGraphicsElement} | undefined} */
  let grip;
  /** @param {PointerEvent} event */
  const siteAt = ({ clientX, clientY }) => {
    const found = document.elementFromPoint(clientX, clientY);
    return [...holder.querySelectorAll(".target")].findIndex((target) => target === found);
  };
  /** @param {number} site */
  const letGo = (site) => {
    if (grip?.piece) drop(site);
    grip = undefined;
  };
  holder.addEventListener("pointerdown", (event) => {
    if (event.isPrimary && event.button === 0) grip = { from: siteAt(event), x: event.clientX, y: event.clientY };
  });
  addEventListener("pointermove", (event) => {
    if (!grip || !event.isPrimary) return;
    const [dx, dy] = [event.clientX - grip.x, event.clientY - grip.y];
    if (!grip.piece) {
      if (Math.hypot(dx, dy) < LEAST_TRAVEL) return;
      grip.piece = lift(grip.from);
      grip.piece?.parentNode?.append(grip.piece);
    }
    if (!grip.piece) return letGo(-1);
    const scale = grip.piece.getScreenCTM()?.a ?? 1;
    grip.piece.setAttribute("transform", `translate(${dx / scale} ${dy / scale})`);
  });
  addEventListener("pointerup", (event) => letGo(siteAt(event)));
  addEventListener("pointercancel", () => letGo(-1));
}
