#include "switchback/places/saved_routes.h"

#include <fmt/format.h>
#include <ogrsf_frmts.h>

#include <nlohmann/json.hpp>

#include "gis/gdal_support.h"

namespace switchback {
namespace {

std::string field_of(const OGRFeature& feature, const char* name) {
  const int index = feature.GetFieldIndex(name);
  return index < 0 ? "" : feature.GetFieldAsString(index);
}

std::optional<Recipe> recipe_in(const OGRFeature& feature, OGRLayer& layer) {
  const char* description = layer.GetMetadataItem("DESCRIPTION");
  for (const std::string& text : {field_of(feature, "command"), field_of(feature, "cmt"),
                                  std::string(description == nullptr ? "" : description)}) {
    if (auto recipe = Recipe::parse(text)) return recipe;
  }
  if (field_of(feature, "cost_unit").empty() || field_of(feature, "model").empty())
    return std::nullopt;
  const bool was_measured = feature.GetFieldIndex("violations") >= 0;
  return Recipe{was_measured ? "measure" : "route", {}, {{"model", field_of(feature, "model")}}};
}

SavedRoute with_stops(SavedRoute saved, const std::string& listed) try {
  for (const nlohmann::json& stop : nlohmann::json::parse(listed)) {
    saved.stops.emplace_back(
        stop.at("name"),
        fmt::format("{},{}", stop.at("at").at(0).get<double>(), stop.at("at").at(1).get<double>()));
  }
  return saved;
} catch (const nlohmann::json::exception&) {
  return {saved.recipe};
}

}  // namespace

std::vector<SavedRoute> read_saved_routes(const std::string& path) {
  const GdalErrors ignored;
  const Dataset dataset = try_open_dataset(path, GDAL_OF_VECTOR);
  if (!dataset || dataset->GetLayerCount() == 0) return {};
  OGRLayer* tracks = dataset->GetLayerByName("tracks");
  OGRLayer& layer = tracks != nullptr ? *tracks : *dataset->GetLayer(0);
  std::vector<SavedRoute> routes;
  for (const auto& feature : layer) {
    const OGRGeometry* shape = feature->GetGeometryRef();
    if (shape == nullptr || shape->getDimension() != 1 || shape->IsEmpty() != 0) continue;
    const std::optional<Recipe> recipe = recipe_in(*feature, layer);
    if (!recipe) return {};
    routes.push_back(with_stops({*recipe}, field_of(*feature, "stops")));
  }
  return routes;
}

}  // namespace switchback
