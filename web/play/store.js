// What the browser keeps between visits. Where it refuses to keep anything, play goes on without.

/**
 * A short name for some data, by the 64-bit FNV-1a hash of its JSON.
 * @param {unknown} data
 */
export function fingerprint(data) {
  const text = JSON.stringify(data, (_, value) => (typeof value === "bigint" ? String(value) : value));
  let hash = 0xcbf29ce484222325n;
  for (let index = 0; index < text.length; index++) {
    hash = BigInt.asUintN(64, (hash ^ BigInt(text.charCodeAt(index))) * 0x100000001b3n);
  }
  return hash.toString(36);
}

/** What was kept since the page was opened, whether or not the browser took it. */
const keptHere = /** @type {Map<string, unknown>} */ (new Map());

/**
 * @param {string} key
 * @param {unknown} value
 */
export function remember(key, value) {
  keptHere.set(key, value);
  try {
    localStorage.setItem(`clocksolve ${key}`, JSON.stringify(value));
  } catch {
    // Storage is full or switched off.
  }
}

/**
 * @param {string} key
 * @returns {unknown} Null if nothing was kept.
 */
export function recall(key) {
  if (keptHere.has(key)) return keptHere.get(key);
  try {
    return JSON.parse(localStorage.getItem(`clocksolve ${key}`) ?? "null");
  } catch {
    return null;
  }
}
