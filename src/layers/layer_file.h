#pragma once

#include "gis/raster/raster_reader.h"
#include "gis/vector/rasterize.h"
#include "gis/vector/vector_file.h"

namespace switchback {

/// A layer's file, which is either a raster or vectors.
struct LayerFile {
  /// Throws InputError if it is neither, or has nothing inside the DEM.
  LayerFile(const std::string& path, const std::shared_ptr<const Georeference>& dem,
            const std::string& table_crs, Resampling resampling, const std::string& attribute = {});

  /// The raster's cells that are neither 0 nor nodata.
  [[nodiscard]] Mask nonzero_cells(Window window) const;

  std::string path;
  std::unique_ptr<RasterReader> raster;
  std::unique_ptr<VectorFile> vectors;
};

/// Their points (dimension 0), lines (1) or polygons (2), whichever are listed.
Shapes parts_of(const Features& features, std::initializer_list<int> dimensions);

}  // namespace switchback
