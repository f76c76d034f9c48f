// Joins the view, the profile and the panel.

class Page {
  /**
   * @param {Result} result
   * @param {Globe} globe
   */
  constructor(result, globe) {
    this.result = result;
    this.globe = globe;
    this.pins = new Pins(globe);
    for (const mark of result.marks) this.pins.add(mark, true);
    for (const label of result.labels) this.pins.add(label, false);
    this.marker = this.pins.add({ at: [0, 0], text: "", color: "#aa14c8" }, true);
    this.marker.id = "marker";
    this.chart = new ProfileChart((sample) => {
      this.land();
      this.pins.move(this.marker, sample?.at);
    });
    /** @type {Choice | undefined} */
    this.choice = result.choices[0];
    this.flight = 0;
  }

  listen() {
    const { scene } = this.globe;
    listChoices(this.result.choices, (choice) => this.choose(choice));
    byId("frame").addEventListener("click", () => this.frame(scene.camera.heading));
    byId("north").addEventListener("click", () => this.frame(this.result.north));
    byId("fly").addEventListener("click", () => (this.flight ? this.land() : this.fly()));
    scene.canvas.addEventListener("pointerdown", () => this.land());
    for (const kind of /** @type {const} */ (["pointerdown", "pointermove"]))
      scene.canvas.addEventListener(kind, (event) => this.pointAt(event.offsetX, event.offsetY));
    const slider = byId("exaggeration", HTMLInputElement);
    slider.addEventListener("input", () => {
      byId("times").textContent = `${slider.value}×`;
      this.globe.exaggerate(slider.valueAsNumber);
      this.drape();
    });
    slider.addEventListener("change", () => {
      if (!this.flight) this.frame(scene.camera.heading);
    });
    scene.postRender.addEventListener(() => {
      byId("needle").style.rotate = `${this.result.north - scene.camera.heading}rad`;
      document.body.ariaBusy = String(
        !scene.globe.tilesLoaded || !scene.imageryLayers.get(0).ready,
      );
    });
  }

  /** @param {Choice} [choice] */
  choose(choice) {
    this.land();
    this.choice = choice;
    byId("fly").hidden = !choice?.profile;
    describeChoice(this.result, choice);
    this.chart.show(choice?.profile);
    this.pins.move(this.marker);
    this.drape();
  }

  drape() {
    const { globe, result } = this;
    const { strokes = [], roadbed = [] } = this.choice ?? {};
    globe.clear();
    globe.drapeLines(result.lines, 3);
    const others = result.choices.filter((other) => other !== this.choice);
    globe.drapeLines(
      others.flatMap(({ strokes = [], color }) => strokes.map(({ points }) => ({ points, color }))),
      3.5,
    );
    for (const { rings, color } of roadbed) globe.drapeAreas(rings, color);
    globe.drapeLines(strokes, roadbed.length > 0 ? 4 : 7, "#20242c");
    globe.drapeLines(strokes, roadbed.length > 0 ? 2 : 4);
  }

  /** @param {number} heading */
  frame(heading) {
    this.land();
    const { marks, labels, choices, ramps, lines } = this.result;
    const { width, height } = this.globe.ground;
    const samples = choices.flatMap((choice) => choice.profile?.samples ?? []);
    const places = [...marks, ...labels, ...samples].map((pin) => pin.at);
    if (samples.length === 0 && (ramps.length > 0 || lines.length === 0)) {
      for (const x of [-0.25, 0.25]) places.push([x * width, x * height], [x * width, -x * height]);
    }
    this.globe.frame(places, heading);
  }

  /**
   * Marks the profile where the route is near a pixel of the view.
   * @param {number} x
   * @param {number} y
   */
  pointAt(x, y) {
    if (this.flight || !this.choice?.profile) return;
    const distances = this.choice.profile.samples.map((sample) => {
      const at = this.globe.onScreen(sample.at);
      return at ? Math.hypot(at.x - x, at.y - y) : Infinity;
    });
    const least = Math.min(...distances);
    this.pins.move(
      this.marker,
      this.chart.point(least < 24 ? distances.indexOf(least) : undefined)?.at,
    );
  }

  fly() {
    const seconds = 40;
    const samples = this.choice?.profile?.samples ?? [];
    const last = samples.length - 1;
    /**
     * The mean of the places around a sample, which irons out the bends.
     * @param {number} index
     * @param {number} reach
     * @returns {Place}
     */
    const around = (index, reach) => {
      const weights = samples.map((_, i) => Math.max(0, 1 - Math.abs(i - index) / reach));
      const total = weights.reduce((a, b) => a + b);
      const mean = (/** @type {number} */ axis) =>
        samples.reduce((sum, { at }, i) => sum + weights[i] * at[axis], 0) / total;
      return [mean(0), mean(1)];
    };
    const start = performance.now();
    const step = () => {
      const index = Math.min(((performance.now() - start) / 1000 / seconds) * last, last);
      const [behind, ahead] = [around(index - 30, 70), around(index + 30, 70)];
      const heading = Math.atan2(ahead[0] - behind[0], ahead[1] - behind[1]);
      this.globe.look(
        this.globe.onGround(around(index, 14)),
        heading,
        -0.55,
        0.25 * this.globe.size * this.globe.scale,
      );
      this.chart.point(index);
      this.pins.move(this.marker, around(index, 1));
      this.flight = requestAnimationFrame(step);
      if (index === last) this.land();
    };
    byId("fly").textContent = "Stop";
    step();
  }

  land() {
    cancelAnimationFrame(this.flight);
    this.flight = 0;
    byId("fly").textContent = "Fly along";
  }
}

async function openPage() {
  /** @type {[Result, Ground]} */
  const [result, ground] = await Promise.all([
    unpackBlock("result").json(),
    unpackBlock("ground").json(),
  ]);
  // These serve even where there is no WebGL.
  describeChoice(result, result.choices[0]);
  offerDownloads();
  await loadCesium();
  const changes = new Int16Array(await unpack(ground.changes).arrayBuffer());
  const page = new Page(result, new Globe(ground, changes));
  page.listen();
  page.choose(page.choice);
  page.frame(result.north);
  byId("status").hidden = true;
}

openPage().catch((error) => {
  byId("status").textContent = `The 3D view could not open: ${error.message}`;
  reportError(error);
});
