// Telling a drag from a finger that is scrolling the page.

/** Pixels that a finger may wander before it has a direction. */
const SLOP = 8;

/** A mouse is followed at once. A finger is followed once it goes sideways, or if it only taps.
 * @param {HTMLElement} element
 * @param {(event: PointerEvent) => boolean} wants Whether to take this press at all.
 * @param {(event: PointerEvent) => void} follow @param {() => void} release */
export function onDrag(element, wants, follow, release) {
  /** @type {PointerEvent | null} */
  let press = null;
  let isDrag = false;
  element.addEventListener("pointerdown", (event) => {
    if (event.button || !wants(event)) return;
    event.preventDefault(); // or plotly.js, or the browser, starts a drag of its own
    element.setPointerCapture(event.pointerId);
    [press, isDrag] = [event, event.pointerType !== "touch"];
    if (isDrag) follow(event);
  });
  element.addEventListener("pointermove", (event) => {
    if (event.pointerId !== press?.pointerId) return;
    const [across, down] = [Math.abs(event.clientX - press.clientX), Math.abs(event.clientY - press.clientY)];
    if (isDrag || (across > SLOP && across > down)) {
      isDrag = true;
      follow(event);
    } else if (down > SLOP) press = null;
  });
  for (const end of /** @type {const} */ (["pointerup", "pointercancel"])) {
    element.addEventListener(end, (event) => {
      if (event.pointerId !== press?.pointerId) return;
      if (end === "pointerup") follow(event);
      press = null;
      release();
    });
  }
}
