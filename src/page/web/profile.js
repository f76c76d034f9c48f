// The profile, and the place on it that the pointer, a finger or the keys choose.
/* exported ProfileChart */

class ProfileChart {
  /** @param {(sample?: Sample) => void} onPoint Told what the user points at. */
  constructor(onPoint) {
    this.canvas = byId("chart", HTMLCanvasElement);
    /** @type {Profile | undefined} */
    this.profile = undefined;
    /** @type {number | undefined} */
    this.index = undefined;
    /** @param {number} [index] */
    const choose = (index) => onPoint(this.point(index));
    /** @param {PointerEvent} event */
    const follow = (event) => choose((event.offsetX / this.canvas.clientWidth) * this.last());
    this.canvas.addEventListener("pointerdown", follow);
    this.canvas.addEventListener("pointermove", follow);
    this.canvas.addEventListener(
      "pointerleave",
      (event) => event.pointerType === "mouse" && choose(),
    );
    this.canvas.addEventListener("keydown", (event) => {
      const step = { ArrowLeft: -4, ArrowRight: 4 }[event.key];
      if (step) choose((this.index ?? 0) + step);
    });
    new ResizeObserver(() => this.draw()).observe(this.canvas);
  }

  last() {
    return (this.profile?.samples.length ?? 1) - 1;
  }

  /** @param {Profile} [profile] */
  show(profile) {
    this.profile = profile;
    byId("profile").hidden = !profile;
    this.point();
  }

  /** @param {number} [index] Of a sample; it need not be whole. */
  point(index) {
    this.index =
      index === undefined ? index : Math.max(0, Math.min(Math.round(index), this.last()));
    const sample = this.index === undefined ? undefined : this.profile?.samples[this.index];
    byId("reading").textContent = (sample ?? this.profile)?.text ?? "";
    this.draw();
    return sample;
  }

  draw() {
    const pen = this.canvas.getContext("2d");
    if (!pen || !this.profile) return;
    const { samples } = this.profile;
    const { clientWidth: width, clientHeight: height } = this.canvas;
    Object.assign(this.canvas, {
      width: width * devicePixelRatio,
      height: height * devicePixelRatio,
    });
    pen.scale(devicePixelRatio, devicePixelRatio);
    const heights = samples.flatMap((sample) => [sample.height, sample.ground]);
    const lowest = Math.min(...heights);
    const span = Math.max(...heights) - lowest || 1;
    const x = (/** @type {number} */ i) => (i / this.last()) * width;
    const y = (/** @type {number} */ metres) =>
      height - 8 - ((metres - lowest) / span) * (height - 16);
    for (let left = 0; left < width; ++left) {
      const sample = samples[Math.round((left / width) * this.last())];
      pen.fillStyle = `${sample.color}99`;
      pen.fillRect(left, y(sample.height), 1, height);
    }
    for (const [line, color] of /** @type {const} */ ([
      ["ground", "#8c6e46"],
      ["height", "#20242c"],
    ])) {
      pen.beginPath();
      samples.forEach((sample, i) => pen.lineTo(x(i), y(sample[line])));
      Object.assign(pen, { strokeStyle: color, lineWidth: 1.5 }).stroke();
    }
    if (this.index === undefined) return;
    const top = y(samples[this.index].height);
    pen.fillStyle = "#aa14c8";
    pen.fillRect(x(this.index) - 1, top, 2, height);
    pen.beginPath();
    pen.arc(x(this.index), top, 5, 0, 2 * Math.PI);
    pen.fill();
  }
}
