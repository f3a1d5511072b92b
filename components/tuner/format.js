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

/** A target, with just the digits that it was given. @param {number} value */
export function typedPercent(value) {
  return `${Number((value * 100).toPrecision(10))}%`;
}

/** An expected number of cases. @param {number} cases */
export function about(cases) {
  return fixed(cases, cases >= 10 || Math.abs(cases - Math.round(cases)) < 1e-9 ? 0 : cases >= 0.1 ? 1 : 3);
}

/** @param {number} value */
export function money(value) {
  return fixed(value, Math.abs(value) >= 100 ? 0 : 2);
}

/** One pass, so that braces in a user's text stay as they are.
 * @param {string} template @param {Record<string, string>} values */
export function fill(template, values) {
  return template.replace(/\{(\w+)\}/g, (_, field) => values[field]);
}

/** A number of cases, whose thousands may be set off in any way. @param {string} text */
export function parseCases(text) {
  return parseNumber(text.replace(/[,.\s'’](?=\d{3}\b)/g, ""));
}

/** A price. A comma sets off thousands in 1,500, and decimals in 1,5 and 0,125. @param {string} text */
export function parseAmount(text) {
  const bare = text.replace(/[\p{Sc}\s'’]/gu, "");
  if (/^[1-9]\d{0,2}(,\d{3})+(\.\d+)?$/.test(bare)) return parseNumber(bare.replaceAll(",", ""));
  return bare.includes("%") ? NaN : parseNumber(bare.replace(/\.(?=\d{3}[.,])/g, ""));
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
