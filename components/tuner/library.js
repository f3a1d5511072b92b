// plotly.js arrives once a page, packed, and every chart waits for it here.
import { unpack } from "./dom.js";

/** @type {any} */
const page = globalThis;
page.cutlinePlotly ??= {};
const library = page.cutlinePlotly;
library.ready ??= new Promise((resolve) => {
  library.resolve = resolve;
});

/** @returns {Promise<any>} */
export function plotly() {
  return library.ready;
}

/** @param {string} packed */
export async function installPlotly(packed) {
  if (library.installing) return;
  library.installing = true;
  const script = document.createElement("script");
  script.textContent = await unpack(packed);
  document.head.append(script);
  script.remove();
  library.resolve(page.Plotly); // kept here, since other code may replace the global
}
