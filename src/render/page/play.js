"use strict";
// Plays a puzzle by the rules of the model. The page holds the markup, and the puzzle as data.
const byId = (id) => document.getElementById(id);
const { blocks, clocks, switches, levels } = JSON.parse(byId("game").dataset.puzzle);
const cells = [...document.querySelectorAll(".clock")];
const buttons = [...document.querySelectorAll("[data-switch]")];
const abs = (number) => (number < 0n ? -number : number);
const face = (clock, position) => (clocks[clock].faces ?? (clocks[clock].modulus === 2 ? ["off", "on"] : []))[position] ?? String(position);
let level, history;

// The game after `times` presses of a switch, or the reason why they are not allowed.
function afterPress(game, index, times) {
  const { label, wires, reverses, anyAmount, cost, cap } = switches[index];
  const used = (game.used[index] ?? 0n) + abs(times);
  if (times < 0n && !reverses) return `${label} can't go backwards`;
  if (cap !== null && used > BigInt(cap)) return `${label} would pass its cap of ${cap}`;
  const positions = [...game.positions];
  for (const [clock, step] of wires) {
    const modulus = BigInt(clocks[clock].modulus);
    const arrival = BigInt(positions[clock]) + times * BigInt(step);
    if (blocks && (arrival < 0n || arrival >= modulus)) return `${label} would push clock ${clocks[clock].name} past its end`;
    positions[clock] = Number(((arrival % modulus) + modulus) % modulus);
  }
  // Going on with a switch that turns by any amount is still the same move.
  const moves = anyAmount ? BigInt(game.last !== index) : abs(times);
  return { positions, used: { ...game.used, [index]: used }, cost: game.cost + moves * BigInt(cost), last: index };
}

// `followed` counts the moves taken from the solution, while the game holds no others.
function press(index, times, followed) {
  const next = afterPress(history.at(-1), index, times);
  if (typeof next === "string") return show(`Refused: ${next}.`);
  history.push({ ...next, followed });
  show(followed && `Move ${followed} of ${level.solution.length}: ${switches[index].label}, ${times > 0n ? "+" : ""}${times}.`);
  highlight(index, times);
}

function reset() {
  level = levels[byId("level").selectedIndex];
  history = [{ positions: level.start, used: {}, cost: 0n, followed: 0 }];
  show();
}

function undo() {
  if (history.length > 1) history.pop();
  show();
}

function step() {
  if (history.at(-1).followed === undefined) reset();
  const { followed } = history.at(-1);
  const move = level.solution[followed];
  if (move) press(move[0], BigInt(move[1]), followed + 1);
}

function showClock(cell, clock, position, wanted) {
  const [origin, spacing] = clocks[clock].scale;
  const set = (part, name, value) => cell.querySelector(part)?.setAttribute(name, value);
  set(".hand", "transform", `rotate(${origin + spacing * position})`);
  set(".goal", "transform", `rotate(${origin + spacing * (wanted ?? 0)})`);
  set(".goal", "visibility", wanted === null ? "hidden" : "visible");
  set(".lit", "visibility", position ? "visible" : "hidden");
  set(".lit ~ .face", "fill", position ? "#1f2937" : "#fff");
  cell.querySelector(".face")?.replaceChildren(face(clock, position));
  const note = !level.target ? "" : wanted === null ? "free" : wanted === position ? "✓" : `to ${face(clock, wanted)}`;
  cell.querySelector(".wanted").textContent = note;
  cell.setAttribute("aria-label", `${clocks[clock].name}: ${face(clock, position)} ${note}`);
}

function show(message) {
  const { positions, used, cost, followed } = history.at(-1);
  cells.forEach((cell, clock) => showClock(cell, clock, positions[clock], level.target?.[clock] ?? null));
  for (const button of buttons) {
    const [count, { cap }] = [used[button.dataset.switch] ?? 0n, switches[button.dataset.switch]];
    button.querySelector(".used")?.replaceChildren(cap !== null ? `${count} of ${cap}` : count ? `×${count}` : "");
  }
  const isSolved = positions.every((position, clock) => position === (level.target ? (level.target[clock] ?? position) : positions[0]));
  const solved = String(cost) === level.least ? "Solved at the least cost!" : "Solved!";
  const goal = level.remark ?? (level.target ? "Bring every clock to its target." : "Make all clocks the same.");
  byId("status").textContent = [message, isSolved ? solved : !message && goal].filter(Boolean).join(" ");
  byId("game").classList.toggle("solved", isSolved);
  byId("cost").textContent = cost;
  byId("least").textContent = level.least === null ? "" : `against a least cost of ${level.least}`;
  byId("step").disabled = level.solution.length === (followed ?? 0);
  highlight();
}

// Marks the clocks that a switch turns, each with its step.
function highlight(index, times = 1n) {
  document.querySelectorAll(".turned").forEach((cell) => cell.classList.remove("turned"));
  for (const [clock, step] of switches[index]?.wires ?? []) {
    const turn = BigInt(step) * times;
    cells[clock].classList.add("turned");
    cells[clock].querySelector(".badge").textContent = turn > 0n ? `+${turn}` : turn;
  }
}

// Moves the focus to the nearest switch in a direction.
function moveFocus(right, down) {
  const from = document.activeElement.getBoundingClientRect();
  const distance = (button) => {
    const { x, y } = button.getBoundingClientRect();
    const ahead = (x - from.x) * right + (y - from.y) * down;
    return ahead > 1 ? ahead + 3 * Math.abs((x - from.x) * down + (y - from.y) * right) : Infinity;
  };
  const nearest = buttons.reduce((best, button) => (distance(button) < distance(best) ? button : best), document.activeElement);
  (buttons.includes(document.activeElement) ? nearest : buttons[0])?.focus();
}

for (const button of buttons) {
  const index = Number(button.dataset.switch);
  const times = (event) => {
    const goesBack = "backwards" in button.dataset || event.shiftKey || (byId("backwards").checked && switches[index].reverses);
    const amount = byId("times").valueAsNumber;
    return BigInt(Number.isSafeInteger(amount) && amount > 0 ? amount : 1) * (goesBack ? -1n : 1n);
  };
  button.onclick = (event) => press(index, times(event));
  button.onpointerenter = button.onfocus = () => highlight(index, times({}));
  button.onpointerleave = button.onblur = (event) => event.pointerType === "touch" || highlight();
}
document.onkeydown = (event) => {
  const arrow = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
  const action = arrow ? () => moveFocus(...arrow) : { u: undo, r: reset, n: step }[event.key.toLowerCase()];
  if (!action || event.ctrlKey || event.metaKey || event.altKey || event.target.matches("select, #times")) return;
  event.preventDefault();
  action();
};
byId("level").onchange = byId("reset").onclick = reset;
byId("undo").onclick = undo;
byId("step").onclick = step;
reset();
