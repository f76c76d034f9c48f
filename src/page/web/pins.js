// Marks and labels, as elements that follow their places on the ground.
/* exported Pins */

class Pins {
  /** @param {Globe} globe */
  constructor(globe) {
    this.globe = globe;
    /** @type {Map<HTMLElement, Place | undefined>} */
    this.places = new Map();
    globe.scene.postRender.addEventListener(() => {
      for (const [element, place] of this.places) this.move(element, place);
      this.thinOut();
    });
  }

  /**
   * @param {Pin} pin
   * @param {boolean} hasDot
   */
  add({ at, text, color }, hasDot) {
    const element = make("div", hasDot ? "pin dot" : "pin", make("span", "", text));
    element.style.color = color;
    byId("pins").append(element);
    this.move(element, at);
    return element;
  }

  /**
   * @param {HTMLElement} element
   * @param {Place} [place] With none, it is hidden.
   */
  move(element, place) {
    this.places.set(element, place);
    const at = place && this.globe.onScreen(place);
    element.hidden = !at;
    if (at) element.style.translate = `${Math.round(at.x)}px ${Math.round(at.y)}px`;
  }

  /** Of labels that overlap, only the first shows. */
  thinOut() {
    const labels = [...byId("pins").querySelectorAll("span")];
    /** @type {DOMRect[]} */
    const taken = [];
    labels
      .map((label) => label.getBoundingClientRect())
      .forEach((box, i) => {
        const isCovered = taken.some(
          (other) =>
            box.left < other.right &&
            other.left < box.right &&
            box.top < other.bottom &&
            other.top < box.bottom,
        );
        labels[i].style.visibility = isCovered ? "hidden" : "";
        if (!isCovered) taken.push(box);
      });
  }
}
