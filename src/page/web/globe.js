// The terrain and what is draped on it. It lies where Cesium's equator meets its prime meridian, so
// any DEM shows alike: one at a pole, on the Moon, or with no coordinate system.
/* exported Globe */

class Globe {
  /**
   * @param {Ground} ground
   * @param {Int16Array} changes
   */
  constructor(ground, changes) {
    this.ground = ground;
    this.size = Math.max(ground.width, ground.height);
    /** Ground wider than a continent shrinks, to stay on the near side of the globe. */
    this.scale = Math.min(1, 3e6 / this.size);
    let level = 0;
    this.heights = Float32Array.from(
      changes,
      (change) => (level += change) * ground.step * this.scale,
    );
    const corner = this.cartographic([ground.width / 2, ground.height / 2]);
    this.rectangle = new Cesium.Rectangle(
      -corner.longitude,
      -corner.latitude,
      corner.longitude,
      corner.latitude,
    );
    this.widget = new Cesium.CesiumWidget(byId("globe"), {
      baseLayer: Cesium.ImageryLayer.fromProviderAsync(this.picture(), { maximumAnisotropy: 2 }),
      terrainProvider: this.terrain(),
      creditContainer: make("div", ""),
      creditViewport: make("div", ""),
      skyBox: false,
      skyAtmosphere: false,
      scene3DOnly: true,
      orderIndependentTranslucency: false,
      requestRenderMode: true,
      maximumRenderTimeChange: Infinity,
      useBrowserRecommendedResolution: false,
    });
    this.scene = this.widget.scene;
    this.scene.backgroundColor = this.scene.globe.baseColor =
      Cesium.Color.fromCssColorString("#d5dde6");
    this.scene.globe.depthTestAgainstTerrain = true;
    this.scene.fog.enabled = this.scene.globe.showGroundAtmosphere = false;
    this.scene.screenSpaceCameraController.maximumZoomDistance = 6 * this.size * this.scale;
    this.scene.camera.frustum = new Cesium.PerspectiveFrustum({
      fov: 0.8,
      aspectRatio: 1,
      near: 0.5,
      far: 1e9,
    });
  }

  async picture() {
    const image = Object.assign(new Image(), {
      src: `data:image/jpeg;base64,${byId("picture").textContent}`,
    });
    await image.decode();
    // Cesium smooths a distant picture only if its sides are powers of two.
    const canvas = Object.assign(document.createElement("canvas"), { width: 2048, height: 2048 });
    canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
    const provider = new Cesium.SingleTileImageryProvider({
      url: "data:,",
      rectangle: this.rectangle,
      tileWidth: canvas.width,
      tileHeight: canvas.height,
    });
    provider.requestImage = async () => canvas;
    return provider;
  }

  terrain() {
    const side = 49;
    const { width, height, cols, rows } = this.ground;
    // The skirts that hide cracks go by this, and would else suit tiles as wide as the Earth.
    Cesium.TerrainProvider.heightmapTerrainQuality = (0.5 * this.size * this.scale) / 4e7;
    const provider = new Cesium.CustomHeightmapTerrainProvider({
      width: side,
      height: side,
      tilingScheme: new Cesium.GeographicTilingScheme({
        rectangle: this.rectangle,
        numberOfLevelZeroTilesX: 1,
        numberOfLevelZeroTilesY: 1,
      }),
      callback: (x, y, level) =>
        Float32Array.from({ length: side * side }, (_, i) => {
          const east = (x + (i % side) / (side - 1)) / 2 ** level;
          const south = (y + Math.floor(i / side) / (side - 1)) / 2 ** level;
          return this.heightAt([(east - 0.5) * width, (0.5 - south) * height]);
        }),
    });
    provider.getLevelMaximumGeometricError = (level) =>
      2 ** level * (side - 1) >= Math.max(cols, rows)
        ? 0
        : (0.4 * this.size * this.scale) / side / 2 ** level;
    return provider;
  }

  /** @param {Place} place */
  heightAt([x, y]) {
    const { width, height, cols, rows } = this.ground;
    const col = Cesium.Math.clamp((0.5 + x / width) * (cols - 1), 0, cols - 1.001);
    const row = Cesium.Math.clamp((0.5 - y / height) * (rows - 1), 0, rows - 1.001);
    const first = Math.floor(row) * cols + Math.floor(col);
    const across = (/** @type {number} */ i) =>
      Cesium.Math.lerp(this.heights[i], this.heights[i + 1], col % 1);
    return Cesium.Math.lerp(across(first), across(first + cols), row % 1);
  }

  /** @param {Place} place */
  cartographic([x, y], height = 0) {
    // A meridian curves a little more tightly there than the equator.
    return new Cesium.Cartographic((x * this.scale) / 6378137, (y * this.scale) / 6335439, height);
  }

  /** @param {Place} place */
  onGround(place) {
    return Cesium.Cartographic.toCartesian(
      this.cartographic(place, this.heightAt(place) * this.scene.verticalExaggeration),
    );
  }

  /** @param {Place} place */
  onScreen(place) {
    return this.scene.cartesianToCanvasCoordinates(this.onGround(place));
  }

  /** @param {number} times */
  exaggerate(times) {
    this.scene.verticalExaggeration = times;
    this.scene.requestRender();
  }

  /** Takes away all that is draped. */
  clear() {
    const slack = 0.02 * this.size * this.scale;
    boundHeights(
      -8 * slack,
      this.ground.relief * this.scale * this.scene.verticalExaggeration + slack,
    );
    this.scene.groundPrimitives.removeAll();
    this.scene.primitives.removeAll();
    this.scene.requestRender();
  }

  /**
   * Lines keep their width on the screen. Only their depth is drawn toward the eye, so that they
   * neither sink nor float.
   * @param {Stroke[]} strokes
   * @param {number} width In pixels.
   * @param {string} [color] In place of their own.
   */
  drapeLines(strokes, width, color) {
    const geometryInstances = strokes.flatMap((stroke) => {
      const positions = this.follow(stroke.points);
      const line = { positions, width, arcType: Cesium.ArcType.NONE };
      return positions.length < 2
        ? []
        : Globe.instance(new Cesium.PolylineGeometry(line), color ?? stroke.color);
    });
    if (geometryInstances.length === 0) return;
    const nearer = `($& * vec4(vec3(${0.985 - 0.001 * this.scene.primitives.length}), 1.0))`;
    const vertexShaderSource = new Cesium.PolylineColorAppearance().vertexShaderSource.replace(
      /czm_compute\w*Position\(\)/g,
      nearer,
    );
    const appearance = new Cesium.PolylineColorAppearance({
      vertexShaderSource,
      translucent: false,
    });
    this.scene.primitives.add(
      new Cesium.Primitive({
        geometryInstances,
        appearance,
        asynchronous: false,
        allowPicking: false,
      }),
    );
  }

  /**
   * A line on the ground, with a point in each square of the mesh and none twice.
   * @param {Place[]} places
   */
  follow(places) {
    const spacing = (2 * this.ground.width) / this.ground.cols;
    return places.flatMap(([x, y], i) => {
      const [lastX, lastY] = places[i - 1] ?? [x - spacing / 2, y];
      const length = Math.ceil(Math.hypot(x - lastX, y - lastY) / spacing);
      return Array.from({ length }, (_, k) =>
        this.onGround([
          Cesium.Math.lerp(lastX, x, (k + 1) / length),
          Cesium.Math.lerp(lastY, y, (k + 1) / length),
        ]),
      );
    });
  }

  /**
   * @param {Place[][]} rings
   * @param {string} color
   */
  drapeAreas(rings, color) {
    const geometryInstances = rings.map((ring) =>
      Globe.instance(
        Cesium.PolygonGeometry.fromPositions({ positions: ring.map((at) => this.onGround(at)) }),
        color,
      ),
    );
    this.scene.groundPrimitives.add(
      new Cesium.GroundPrimitive({ geometryInstances, asynchronous: false, allowPicking: false }),
    );
  }

  /**
   * @param {any} geometry
   * @param {string} color
   */
  static instance(geometry, color) {
    const attributes = {
      color: Cesium.ColorGeometryInstanceAttribute.fromColor(
        Cesium.Color.fromCssColorString(color),
      ),
    };
    return new Cesium.GeometryInstance({ geometry, attributes });
  }

  /**
   * @param {import("cesium").Cartesian3} target
   * @param {number} heading Radians, as is the pitch.
   * @param {number} pitch
   * @param {number} range Metres.
   */
  look(target, heading, pitch, range) {
    this.scene.camera.lookAt(target, new Cesium.HeadingPitchRange(heading, pitch, range));
    this.scene.camera.lookAtTransform(Cesium.Matrix4.IDENTITY);
    this.scene.requestRender();
  }

  /**
   * Comes as near as keeps the places in view, with room for their labels.
   * @param {Place[]} places
   * @param {number} heading
   */
  frame(places, heading) {
    this.widget.resize();
    const { center, radius } = Cesium.BoundingSphere.fromPoints(
      places.map((at) => this.onGround(at)),
    );
    const { clientWidth, clientHeight } = this.scene.canvas;
    const fits = (/** @type {Place} */ place) => {
      const at = this.onScreen(place);
      return at && at.x > 45 && at.x < clientWidth - 45 && at.y > 85 && at.y < clientHeight - 20;
    };
    for (
      let range = Math.max(1.5 * radius, 0.2 * this.size * this.scale), tries = 0;
      tries < 50;
      range *= 1.06, ++tries
    ) {
      this.look(center, heading, -0.75, range);
      if (places.every(fits)) break;
    }
  }
}
