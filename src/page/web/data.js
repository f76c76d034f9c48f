// The page's elements, and the data that some of them hold.
/* exported byId, make, unpack, unpackBlock */

/**
 * @template {HTMLElement} [Kind=HTMLElement]
 * @param {string} id
 * @param {new () => Kind} [kind]
 * @returns {Kind}
 */
function byId(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof (kind ?? HTMLElement)))
    throw new Error(`the file is cut short at ${id}`);
  return /** @type {Kind} */ (element);
}

/**
 * Strings among the children are always text, never markup.
 * @param {string} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
function make(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

/**
 * @param {string} base64
 * @param {CompressionFormat} format
 */
function unpack(base64, format = "deflate") {
  const letters = atob(base64);
  const bytes = new Uint8Array(letters.length);
  for (let i = 0; i < bytes.length; ++i) bytes[i] = letters.charCodeAt(i);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream(format)));
}

/**
 * @param {string} id
 * @param {CompressionFormat} [format]
 */
function unpackBlock(id, format) {
  return unpack(byId(id).textContent, format);
}
