// Finding and making elements. Strings always become text nodes, never markup.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`#${id} is not a ${type.name}`);
  return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @param {string} id @param {() => void} action */
export function onClick(id, action) {
  byId(id, HTMLElement).addEventListener("click", () => action());
}

/**
 * Wraps `action` so that it runs once in the next frame, however often it is asked for.
 * @param {() => void} action
 * @returns {() => void}
 */
export function oncePerFrame(action) {
  let waiting = false;
  return () => {
    if (waiting) return;
    waiting = true;
    requestAnimationFrame(() => {
      waiting = false;
      action();
    });
  };
}

/** @param {number} milliseconds @returns {Promise<void>} */
export function sleep(milliseconds) {
  return new Promise((wake) => setTimeout(wake, milliseconds));
}

/** @param {HTMLElement} parent @returns {(HTMLInputElement | HTMLSelectElement)[]} */
export function controlsIn(parent) {
  return [.../** @type {NodeListOf<HTMLInputElement>} */ (parent.querySelectorAll("input[name], select[name]"))];
}

/**
 * Leaves text that is already right alone, since a screen reader would repeat it.
 * @param {string} id
 * @param {string} text
 */
export function setText(id, text) {
  const found = byId(id, HTMLElement);
  if (found.textContent !== text) found.textContent = text;
}
