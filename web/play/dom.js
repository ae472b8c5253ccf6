// Elements, built so that text always stays text.

/** A control that is no further on than this, in pixels or in cells, lies level. */
const LEAST_STEP = 0.1;

/** @typedef {Node | string | null | false | undefined} Child What is absent is left out. */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string | number | boolean>} attributes True sets an empty one, and false none.
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false) made.setAttribute(name, value === true ? "" : String(value));
  }
  fill(made, ...children);
  return made;
}

/**
 * Replaces what an element holds.
 * @param {Element} parent
 * @param {Child[]} children
 */
export function fill(parent, ...children) {
  parent.replaceChildren(...children.filter((child) => child instanceof Node || typeof child === "string"));
}

/**
 * @param {string} label
 * @param {(event: MouseEvent) => unknown} action
 * @param {Record<string, string | number | boolean>} attributes
 */
export function button(label, action, attributes = {}) {
  const made = element("button", { type: "button", ...attributes }, label);
  made.addEventListener("click", (event) => made.ariaDisabled !== "true" && action(event));
  return made;
}

/**
 * Unlike `disabled`, this leaves the focus where it is.
 * @param {HTMLElement} control
 * @param {boolean} isEnabled
 */
export function enable(control, isEnabled) {
  control.ariaDisabled = String(!isEnabled);
}

/**
 * Sets custom properties, which the style sheet turns into places and angles.
 * @template {HTMLElement} Styled
 * @param {Styled} styled
 * @param {Record<string, string | number>} properties
 */
export function styled(styled, properties) {
  for (const [name, value] of Object.entries(properties)) styled.style.setProperty(`--${name}`, String(value));
  return styled;
}

/**
 * Makes single keys work anywhere on the page, but in a field for text or a list, which take keys themselves.
 * @param {Record<string, () => unknown>} actions By key, in lower case.
 * @param {AbortSignal} signal Ends it.
 */
export function listenForKeys(actions, signal) {
  /** @param {KeyboardEvent} event */
  const listener = (event) => {
    const action = actions[event.key.toLowerCase()];
    const fields = "textarea, select, input:not([type=checkbox])";
    const isTyping = event.target instanceof Element && event.target.matches(fields);
    if (!action || isTyping || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  };
  document.addEventListener("keydown", listener, { signal });
}

/**
 * Makes some controls one stop for Tab. The arrow keys then move to the nearest in their direction.
 * @param {HTMLElement} group
 * @param {HTMLElement[]} controls
 * @param {(index: number) => {x: number, y: number}} placeOf
 */
export function roveFocus(group, controls, placeOf = (index) => controls[index].getBoundingClientRect()) {
  /** @type {Record<string, [number, number] | undefined>} */
  const directions = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
  let current = controls[0];
  for (const control of controls) control.tabIndex = control === current ? 0 : -1;

  group.addEventListener("focusin", ({ target }) => {
    if (!(target instanceof HTMLElement) || !controls.includes(target)) return;
    current.tabIndex = -1;
    current = target;
    current.tabIndex = 0;
  });
  group.addEventListener("keydown", (event) => {
    const direction = directions[event.key];
    if (!direction || event.altKey || event.target !== current) return;
    event.preventDefault();
    const [right, down] = direction;
    const from = placeOf(controls.indexOf(current));
    let nearest = { control: current, distance: Infinity };
    for (const [index, control] of controls.entries()) {
      const { x, y } = placeOf(index);
      const ahead = (x - from.x) * right + (y - from.y) * down;
      const distance = ahead + 3 * Math.abs((x - from.x) * down + (y - from.y) * right);
      if (ahead > LEAST_STEP && distance < nearest.distance) nearest = { control, distance };
    }
    nearest.control.focus();
  });
}
