#pragma once

#include <span>
#include <string>
#include <vector>

#include "switchback/analysis/route_counts.h"
#include "switchback/analysis/surface.h"
#include "switchback/design/design.h"
#include "switchback/export/output_file.h"
#include "switchback/gis/georeference.h"
#include "switchback/layers/overlays.h"

namespace switchback {

/// What a map picture shows over the relief.
struct MapContent {
  std::span<const Plan> plans{};
  const CostValues* costs = nullptr;
  std::string_view cost_unit{};
  std::vector<double> isolines{};
  std::string title{};
  /// Where the costs have penalties: a raster's second band.
  const CostValues* times = nullptr;
  /// Shown on a logarithmic scale.
  const RouteCounts* counts = nullptr;
  std::string_view count_unit{};
  /// Places to mark. Any plans are then a network between them.
  std::span<const Stop> sites{};
  /// Where a surface spreads from.
  std::span<const Source> sources{};
  /// The number of each cell's source.
  const CellValues* catchments = nullptr;
  /// What the plans are compared with.
  std::span<const Polyline> known_lines{};
  /// If the plans are designs: one for each.
  std::span<const Design> designs{};
  /// In place of the colours of heights.
  Imagery imagery{};
  /// For a page's buttons: writes the result as the .gpx or .geojson that it is given.
  std::function<void(const OutputFile&)> write_data{};
};

/// A shaded, labelled map, framed on its content: a PNG, or a PDF page at a round scale.
void write_map(const OutputFile& file, const Georeference& dem, const Terrain& terrain,
               const MapContent& content, const Control& control = {});

}  // namespace switchback
