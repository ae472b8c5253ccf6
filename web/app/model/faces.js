// What the dials or cells of a form can show, in turning order.

/**
 * @typedef {object} Faces Each style keeps its own entry, so trying another loses nothing.
 * @property {"lamps" | "numbers" | "colours" | "names"} style
 * @property {number} lowest
 * @property {string} highest As typed: one number, or one for each dial.
 * @property {string[]} colours
 * @property {string} names As typed.
 */

/** Those that the board draws in their own colour. */
export const COLOURS = "red orange yellow green cyan blue purple pink brown white grey black".split(" ");
/** In a target, a clock that may show anything. */
export const ANY = "?";
const HIGHEST_NUMBER = 9999;

/**
 * @param {Faces["style"]} style
 * @param {string} highest
 * @returns {Faces}
 */
export function blankFaces(style, highest) {
  return { style, lowest: 1, highest, colours: [], names: "" };
}

/** @param {string} text */
function wordsOf(text) {
  return text.split(/[\s,;/|]+/).filter(Boolean);
}

/**
 * @param {Faces} faces
 * @param {number} count Of dials that may each have their own highest number.
 * @returns {string | null} Why these are no faces yet.
 */
export function faultOfFaces({ style, lowest, highest, colours, names }, count) {
  switch (style) {
    case "lamps":
      return null;
    case "colours":
      return colours.length < 2 ? "Tap each of your game's colours, in the order in which they come round." : null;
    case "numbers": {
      const numbers = wordsOf(highest);
      const fit = numbers.every((text) => /^\d+$/.test(text) && +text > lowest && +text <= HIGHEST_NUMBER);
      if (numbers.length === 0 || !fit) return `The highest number must be from ${lowest + 1} to ${HIGHEST_NUMBER}.`;
      if (numbers.length === 1 || numbers.length === count) return null;
      return count === 1
        ? "Give one highest number."
        : `Give one highest number, or one for each of the ${count} dials.`;
    }
    case "names": {
      const words = wordsOf(names);
      const folded = words.map((word) => word.toLowerCase());
      const reserved = words.find((word) => /^(\?|same)$|[[\](){}]/i.test(word));
      const repeated = words.find((_, index) => folded.indexOf(folded[index]) < index);
      if (reserved) return `A face can't be called “${reserved}”.`;
      if (repeated) return `“${repeated}” is there twice.`;
      return words.length < 2 ? "Type two faces or more, with spaces between them." : null;
    }
  }
}

/** @type {WeakMap<Faces, string[][]>} A form asks for them once for each of its fields. */
const listed = new WeakMap();

/**
 * @param {Faces} faces
 * @returns {string[][]} One list for all dials, or one for each.
 */
function listsOf(faces) {
  const { style, lowest, highest, colours, names } = faces;
  if (style === "lamps") return [["0", "1"]];
  if (style === "colours") return [colours];
  if (style === "names") return [wordsOf(names)];
  return wordsOf(highest).map((text) => {
    const length = Math.min(Number(text), HIGHEST_NUMBER) - lowest + 1;
    return Array.from({ length }, (_, position) => String(lowest + position));
  });
}

/**
 * The faces of one dial. While the entry is at fault, they may be too few.
 * @param {Faces} faces
 */
export function facesOf(faces, dial = 0) {
  const lists = listed.get(faces) ?? listsOf(faces);
  listed.set(faces, lists);
  return lists[dial] ?? lists[0] ?? [];
}

/**
 * The position that some text names, in any letter case, or −1. Twelve o'clock is both 12 and 0.
 * @param {readonly string[]} faces
 * @param {string} text
 */
export function positionOf(faces, text) {
  const wanted = text.trim().replace(/^0+(?=\d+$)/, "");
  const exact = faces.indexOf(faces.includes(text.trim()) ? text.trim() : wanted);
  if (exact >= 0) return exact;
  const alike = faces.filter((face) => face.toLowerCase() === wanted.toLowerCase());
  if (alike.length === 1) return faces.indexOf(alike[0]);
  return wanted === "12" && faces.length === 12 && faces[11] === "11" ? faces.indexOf("0") : -1;
}

/**
 * `1 to 6`, or `N, E, S, W`.
 * @param {readonly string[]} faces
 */
export function describeFaces(faces) {
  const isCounting = faces.length > 2 && faces.every((face, position) => face === String(+faces[0] + position));
  return isCounting || faces.length > COLOURS.length ? `${faces[0]} to ${faces.at(-1)}` : faces.join(", ");
}

/**
 * The line of a file that gives these faces.
 * @param {Faces} faces
 */
export function facesLine(faces) {
  const isModulus = faces.style === "lamps" || (faces.style === "numbers" && faces.lowest === 0);
  const each = listsOf(faces).map((list) => {
    if (isModulus) return list.length;
    return `[${list.map((face) => (faces.style === "numbers" ? face : JSON.stringify(face))).join(", ")}]`;
  });
  return `${isModulus ? "modulus" : "faces"} = ${each.length === 1 ? each[0] : `[${each.join(", ")}]`}`;
}
