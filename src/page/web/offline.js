// CesiumJS from this file alone. It leans on private parts, which is why its version is pinned.
/* exported loadCesium, boundHeights */

async function loadCesium() {
  Object.assign(window, { CESIUM_BASE_URL: "about:blank" });
  document.head.append(make("script", "", await unpackBlock("cesium", "gzip").text()));
  const inner = /** @type {any} */ (Cesium);
  // Each of these three would fetch an asset.
  inner.ApproximateTerrainHeights._terrainHeights = {};
  inner.ApproximateTerrainHeights._initPromise = Promise.resolve();
  inner.CelestialFrameTransforms.computeIcrfToFixedMatrix = () => undefined;
  Cesium.CreditDisplay.cesiumCredit = new Cesium.Credit("");
  // A page on disk may start no worker. The only other task just makes picking faster.
  inner.HeightmapTerrainData.prototype.createMesh = async function (/** @type {object} */ options) {
    return this._createMeshSync(options);
  };
  inner.TaskProcessor.prototype.scheduleTask = () => new Promise(() => {});
}

/**
 * Shapes made from now on drape over ground between these heights.
 * @param {number} lowest
 * @param {number} highest
 */
function boundHeights(lowest, highest) {
  Object.assign(/** @type {any} */ (Cesium).ApproximateTerrainHeights, {
    _defaultMinTerrainHeight: lowest,
    _defaultMaxTerrainHeight: highest,
  });
}
