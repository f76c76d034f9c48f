#include "study/results/headlines.h"

#include <fmt/format.h>

#include "switchback/study/saving.h"
#include "switchback/text/quantities.h"
#include "switchback/text/summary.h"

namespace switchback {
namespace {

std::string describe(const Dem& dem, const DemInfo& info) {
  const Georeference& place = *dem.georeference;
  const Metric metric = place.metric_at(place.size().centre());
  const HeightRange& heights = info.heights;
  const Unit unit = length_unit();
  const std::string grid =
      fmt::format("Size        {} x {} cells\n", place.size().cols, place.size().rows) +
      fmt::format("CRS         {}\n", place.crs_name()) +
      fmt::format("Extent      {}\n", place.describe_extent()) +
      fmt::format("Cell size   {:.4g} x {:.4g} {}{}\n", std::sqrt(metric.col_col) / unit.size,
                  std::sqrt(metric.row_row) / unit.size, unit.symbol,
                  place.is_flat() ? "" : " on the ground, at the centre");
  if (!dem.terrain.elevation().source().has_heights())
    return grid + "Heights     none; the grid is the cost raster's\n";
  return grid +
         fmt::format("Height unit {}{}\n", dem.height_unit.name,
                     dem.height_unit.is_assumed ? " (assumed; see `z_unit`)" : "") +
         fmt::format("Heights     {}{}\n",
                     heights.empty()
                         ? "none"
                         : fmt::format("{:.1f} to {:.1f} {}", heights.lowest / unit.size,
                                       heights.highest / unit.size, unit.symbol),
                     info.is_sampled ? " (sampled)" : "") +
         (info.suggested_stops ? ""
                               : "\nNo open ground was found; if it is all too steep, raise "
                                 "`max_slope` or check `z_unit`.\n");
}

}  // namespace

std::string describe(const SearchSpace& space) {
  if (space.free_traveller()) return space.traveller().model.name() + ", any direction";
  return fmt::format("{}, {} neighbours", space.traveller().model.name(), space.moves().size());
}

std::string describe_groups(const Network& network) {
  constexpr std::size_t most_named = 10;
  std::string text =
      fmt::format("the sites form {} groups with no link between them", network.groups);
  for (std::size_t i = 0; i < std::min(network.unlinked.size(), most_named); ++i)
    text += fmt::format("{} '{}'", i == 0 ? "; these have none at all:" : ",",
                        network.sites[network.unlinked[i]].name);
  return network.unlinked.size() > most_named ? text + " and more" : text;
}

std::string headline(const SurfaceResult& result) {
  const std::size_t count = result.sources.size();
  return fmt::format("{} {} {} source{} ({})",
                     result.space.traveller().model.is_time() ? "Time" : "Cost",
                     result.costs.field().direction() == Direction::toward_seeds ? "to" : "from",
                     count, count == 1 ? "" : "s", describe(result.space));
}

std::string headline(const CorridorResult& result) {
  const std::optional<Route>& best = result.best.route;
  return fmt::format(
      "Best route {} ({}){}",
      result.times && best
          ? main_cost(best->total, best->model)
          : format_cost(result.corridor.best_cost, result.space.traveller().model.unit()),
      describe(result.space),
      result.within < infinity ? fmt::format("; ground within {:g}% of it", result.within * 100)
                               : "");
}

std::string headline(const MatrixResult& result) {
  const CostMatrix& matrix = result.matrix;
  return fmt::format("{} x {} costs in {} ({}); {} pairs have no route", matrix.from.size(),
                     matrix.to.size(), result.space.traveller().model.unit(),
                     describe(result.space), std::ranges::count(matrix.costs, infinity));
}

std::string headline(const NetworkResult& result) {
  const Network& network = result.network;
  const std::string total = format_cost(network.total_cost, result.space.traveller().model.unit());
  return fmt::format("{} {} between {} sites{} ({})", network.link_count,
                     network.link_count == 1 ? "route" : "routes", network.sites.size(),
                     result.options.nearest
                         ? ""
                         : fmt::format(": the cheapest tree, {} in all{}", total,
                                       result.space.has_times() ? " with penalties" : ""),
                     describe(result.space));
}

std::string headline(const Uncertainty& runs) {
  return fmt::format("{} runs with an error of {:.3g} {}, alike over {}", runs.costs.size(),
                     runs.error.deviation_m / length_unit().size, length_unit().symbol,
                     format_distance(runs.error.range_m));
}

std::string summarize(const Study& study, const DemInfo& info) {
  return study.spell(describe(study.dem(), info));
}

}  // namespace switchback
