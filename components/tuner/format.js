// The same rules as words/formats.py, for the tables whose cells follow a drag.

const GROUPED = Array.from(
  { length: 7 },
  (_, places) => new Intl.NumberFormat("en-US", { minimumFractionDigits: places, maximumFractionDigits: places }),
);

/** @param {number} value @param {number} places */
export function fixed(value, places) {
  return GROUPED[places].format(Math.floor(value * 10 ** places + 0.5) / 10 ** places);
}

/** @param {number} value */
export function percent(value) {
  const edge = Math.min(value, 1 - value);
  let places = edge <= 1e-12 ? 0 : 1;
  while (places && edge * 100 * 10 ** places < 1 && places < 6) places += 1;
  return `${fixed(value * 100, places)}%`;
}

/** @param {number} value */
export function count(value) {
  if (Math.abs(value - Math.round(value)) < 1e-9 || value >= 1000) return fixed(value, 0);
  return fixed(value, value >= 10 ? 1 : 3);
}

/** A typed number, with a point or a comma and perhaps a % sign; NaN for anything else.
 * @param {string} text */
export function parseNumber(text) {
  const found = /^([-+]?(?:\d+\.?\d*|\.\d+))(?:e([-+]?\d+))?\s*(%?)$/i.exec(
    text.normalize("NFKC").trim().replace("−", "-").replace(",", "."),
  );
  const number = found ? Number(`${found[1]}e${Number(found[2] ?? 0) - (found[3] ? 2 : 0)}`) : NaN;
  return Number.isFinite(number) ? number : NaN;
}
