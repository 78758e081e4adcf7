// The data of the picture of objects and pointers, as package objects writes and describes it.

/**
 * @typedef {object} CloseUp
 * @property {number} steps between the pictures "before" and "after"
 * @property {number} telling the step to open on
 * @property {string} acts a deflated list of {@link Act}, in base64
 */

/**
 * @typedef {object} Act
 * @property {"mark" | "sweep" | "evacuate" | "compact" | "relocate"} operation
 * @property {boolean} [concurrent]
 * @property {boolean} [folded]
 * @property {Area[]} areas
 * @property {Box[]} boxes
 * @property {Step[]} steps
 */

/** @typedef {{kind: string, age: number}} Role */
/** @typedef {{region: number, regions: number, before: Role, after: Role, collected?: boolean}} Area */
/** @typedef {{area: number, offset: number}} Place */
/** @typedef {{target: number, remembered?: boolean, rememberedAfter?: boolean}} Pointer */

/**
 * @typedef {object} Box
 * @property {string} name
 * @property {number} [nth]
 * @property {number} count 0 if only its bytes are known
 * @property {number} bytes
 * @property {Place} at
 * @property {Place} [to]
 * @property {boolean} [root]
 * @property {boolean} [dead]
 * @property {boolean} [marked]
 * @property {boolean} [reclaimed]
 * @property {Pointer[]} [pointers]
 */

/**
 * @typedef {"begin" | "barrier" | "mark" | "copy" | "forward" | "revisit" | "remember" | "condemn" | "end"} StepKind
 */
/** @typedef {{kind: StepKind, box: number, holder: number}} Step box and holder are -1 where there is none */

export {};
