// What the browser keeps between visits. Where it refuses to keep anything, play goes on without.

/**
 * A short name for some data, by the 64-bit FNV-1a hash of its JSON.
 * @param {unknown} data
 */
export function fingerprint(data) {
  const text = JSON.stringify(data, (_, value) => (typeof value === "bigint" ? String(value) : value));
  // In halves, since big integers would take a second on a large board. The prime is 2^40 + 0x1b3.
  let [high, low] = [0xcbf29ce4, 0x84222325];
  for (let index = 0; index < text.length; index++) {
    low = (low ^ text.charCodeAt(index)) >>> 0;
    const product = low * 0x1b3;
    high = (Math.imul(high, 0x1b3) + (low << 8) + Math.floor(product / 2 ** 32)) >>> 0;
    low = product >>> 0;
  }
  return ((BigInt(high) << 32n) | BigInt(low)).toString(36);
}

/** What the browser refused. It lasts until the page is left. */
const keptHere = /** @type {Map<string, unknown>} */ (new Map());

/**
 * @param {string} key
 * @param {unknown} value
 * @returns {boolean} Whether the browser took it.
 */
export function remember(key, value) {
  try {
    localStorage.setItem(`clocksolve ${key}`, JSON.stringify(value));
    keptHere.delete(key);
    return true;
  } catch {
    // Storage is full or switched off.
    keptHere.set(key, value);
    return false;
  }
}

/**
 * @param {string} key
 * @param {() => void} listener Called when another tab has changed what is kept under the key.
 * @param {AbortSignal} signal
 */
export function watchStore(key, listener, signal) {
  addEventListener("storage", (event) => event.key === `clocksolve ${key}` && listener(), { signal });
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
