#include "view/state/draft.h"

#include <fmt/format.h>

#include "switchback/study/saving.h"

namespace switchback::view {
namespace {

/// With hemisphere letters, if plain numbers would be read in the study's `crs`.
std::string typed(const Study& study, GridPoint point) {
  const Georeference& dem = study.georeference();
  if (!dem.is_earth() || !study.spec().options.has("crs")) return dem.describe(point);
  const auto [lon, lat] = dem.to_lon_lat({&point, 1}).front();
  return fmt::format("{:.8f}{},{:.8f}{}", std::abs(lat), lat < 0 ? 'S' : 'N', std::abs(lon),
                     lon < 0 ? 'W' : 'E');
}

Recipe recipe_for(const Draft& draft) {
  const bool is_design = draft.design.has("standard");
  Options options = draft.design;
  for (const Stop& stop : draft.stops) {
    options.add(&stop == draft.stops.data()    ? "from"
                : &stop == &draft.stops.back() ? "to"
                                               : "via",
                typed(draft.study, stop.point));
  }
  Recipe recipe = recipe_of(draft.study, command_named(is_design ? "design" : "route"), options);
  std::erase_if(recipe.options, [&](const auto& option) {
    return is_design && std::ranges::contains(travel_options, option.first);
  });
  return recipe;
}

}  // namespace

void Draft::keep(std::shared_ptr<const Line> line, std::string name) {
  kept.push_back({std::move(line), std::move(name), kept.empty() ? 1 : kept.back().number + 1});
}

std::size_t Draft::walls_mark() const {
  std::size_t mark = 0;
  for (const Cell cell : walls) mark += GridHash()(cell) * GridHash()(cell) + 1;
  return mark;
}

Study Draft::walled() const {
  return walls.empty() ? study
                       : study.with(study.terrain().with_layer(std::make_shared<Walls>(walls)));
}

Line plan_line(const Draft& draft, const Study& walled, const Control& control) {
  if (draft.stops.size() < 2) return {};
  Line line{.recipe = recipe_for(draft), .walls = draft.walls_mark()};
  if (!draft.design.has("standard")) {
    line.plan = walled.plan(draft.stops, control);
    return line;
  }
  line.designed = std::make_shared<const DesignResult>(
      walled.design_through(draft.stops, draft.design, control));
  line.plan.failure.reason = line.designed->failure;
  if (const Design* design = line.design())
    line.plan.route.emplace(design->as_route()).notes = line.designed->notes;
  return line;
}

}  // namespace switchback::view
