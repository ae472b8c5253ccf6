// How dials are rearranged on a narrow screen, where the width of their picture would keep them small.

/** @import { Point, Puzzle } from "./puzzle.js" */

/** @typedef {Pick<Puzzle, "clocks" | "picture">} Drawn */
/** @typedef {{width: number, height: number, clocks: Point[], captions: Point[]}} Folding The new size and centres. */

/** A row of more dials than this is folded. */
const LONGEST_ROW = 4;
/** Cells between two captioned panels. */
const GAP = 0.08;
/** The height of the room that a phone has for the board, as a share of its width. */
const ROOM = 0.8;

/**
 * @param {Drawn} puzzle
 * @returns {Folding}
 */
function inShorterRows({ clocks, picture }) {
  const longest = Math.max(LONGEST_ROW, Math.ceil(Math.sqrt(clocks.length)));
  const rows = Math.ceil(clocks.length / longest);
  const width = Math.ceil(clocks.length / rows);
  const pitch = picture.height / new Set(clocks.map((clock) => clock.picture.y)).size;
  const centres = clocks.map((_, index) => ({ x: (index % width) + 0.5, y: Math.floor(index / width) * pitch + 0.5 }));
  return { width, height: rows * pitch, clocks: centres, captions: [] };
}

/**
 * Panels that stand side by side close up, in as many rows as make their dials largest.
 * @param {Drawn} puzzle
 * @returns {Folding | null} Null unless each dial is in one panel of such a row.
 */
function inCloserPanels({ clocks, picture: { captions, height } }) {
  const panels = captions.toSorted((ours, theirs) => ours.x - theirs.x);
  const owners = clocks.map(({ picture: { x, y } }) =>
    panels.filter((panel) => Math.abs(x - panel.x) < panel.width / 2 && Math.abs(y - panel.y) < panel.height / 2),
  );
  const areSideBySide = panels.every(
    (panel, index) => index === 0 || panel.x - panels[index - 1].x > (panel.width + panels[index - 1].width) / 2,
  );
  if (!areSideBySide || owners.some(({ length }) => length !== 1)) return null;

  const foldings = panels.map((_, last) => {
    const shifts = new Map();
    let [left, top, width] = [0, 0, 0];
    for (const [index, panel] of panels.entries()) {
      if (index > 0 && index % (last + 1) === 0) [left, top] = [0, top + height + GAP];
      shifts.set(panel, { x: left + panel.width / 2 - panel.x, y: top });
      width = Math.max(width, left + panel.width);
      left += panel.width + GAP;
    }
    /** @type {(centre: Point, panel: Point) => Point} */
    const moved = ({ x, y }, panel) => ({ x: x + shifts.get(panel).x, y: y + shifts.get(panel).y });
    return {
      width,
      height: top + height,
      clocks: clocks.map((clock, index) => moved(clock.picture, owners[index][0])),
      captions: captions.map((panel) => moved(panel, panel)),
    };
  });
  const extent = (/** @type {Folding} */ { width, height }) => Math.max(width, height / ROOM);
  return foldings.reduce((best, other) => (extent(other) < extent(best) ? other : best));
}

/**
 * @param {Drawn} puzzle
 * @returns {Folding | null} Null where the picture stays as it is.
 */
export function foldingOf(puzzle) {
  const { clocks, picture } = puzzle;
  if (picture.edges.length + picture.labels.length > 0) return null;
  // What is dragged must keep its neighbours.
  const areDials = clocks.every(({ picture: { look } }) => look === "dial" || look === "gauge");
  const folding = picture.folds ? inShorterRows(puzzle) : areDials ? inCloserPanels(puzzle) : null;
  return folding && folding.width < picture.width ? folding : null;
}
