// Finds elements, with the types that the checker needs.

/** @returns {HTMLElement} */
export const one = (selector, within = /** @type {ParentNode} */ (document)) => within.querySelector(selector);

/** @returns {HTMLElement[]} */
export const all = (selector, within = /** @type {ParentNode} */ (document)) => [...within.querySelectorAll(selector)];

export const input = (selector, within) => /** @type {HTMLInputElement} */ (one(selector, within));

export const targetOf = (/** @type {Event} */ event) => /** @type {HTMLInputElement} */ (event.target);
