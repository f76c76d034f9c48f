// route, measure and info: their outputs and summaries.

#include <fmt/format.h>

#include "study/job.h"
#include "switchback/text/summary.h"

namespace switchback {
namespace {

std::vector<OutputFile> reserve_route_files(const Job& job) {
  std::vector<OutputFile> files = job.reserve(job.options.all("output"));
  for (const OutputFile& file : files)
    check_format(file, job.study.georeference(), {Content::routes});
  return files;
}

void say_summary(const Job& job, const std::vector<Plan>& plans) {
  constexpr std::size_t most_listed = 20;
  for (std::size_t i = 0; i < plans.size(); ++i) {
    const std::optional<Route>& route = plans[i].route;
    const std::string name = plans[i].name.empty() ? fmt::format("Route {}", i + 1) : plans[i].name;
    if (route && (plans.size() == 1 || route->stops.empty())) {
      if (plans.size() > 1 || (!plans[i].name.empty() && !route->comparison))
        job.console.message(name + "\n");
      job.console.message(summarize(*route, job.study.georeference()));
    } else if (i >= most_listed) {
      continue;
    } else if (route && route->comparison && i > 0) {
      job.console.message(fmt::format("{}: {}; {:+.1f}%, {:.0f}% shared with the best\n", name,
                                      headline(*route), route->comparison->extra_cost * 100,
                                      route->comparison->shared * 100));
    } else {
      job.console.message(
          fmt::format("{}: {}\n", name, route ? headline(*route) : plans[i].failure.reason));
    }
    if (route) job.say_notes(route->notes);
  }
  const auto failures = std::ranges::count_if(plans, [](const Plan& plan) { return !plan.route; });
  if (plans.size() > most_listed || failures > 0)
    job.console.message(
        fmt::format("{} of {} pairs have a route.\n", std::ssize(plans) - failures, plans.size()));
}

Outcome deliver(const Job& job, const std::vector<Plan>& plans, std::vector<OutputFile>& files) {
  const Georeference& dem = job.study.georeference();
  for (const OutputFile& file : files)
    write_routes(file, dem, job.study.terrain(), plans, job.control.silent());
  if (files.empty()) job.console.result(to_geojson(dem, plans));
  say_summary(job, plans);
  job.say_notes(job.study.notes());
  if (!dem.is_earth() && !job.study.dem().is_board) {
    job.say_notes(
        {"the DEM has no coordinate system on Earth, so x and y are its own, not "
         "longitude and latitude"});
  }
  job.commit(files);
  return {std::ranges::all_of(plans, [](const Plan& plan) { return plan.route.has_value(); })};
}

std::string describe(const Dem& dem, const DemInfo& info) {
  const Georeference& place = *dem.georeference;
  const Metric metric = place.metric_at(place.size().centre());
  const HeightRange& heights = info.heights;
  return fmt::format("Size        {} x {} cells\n", place.size().cols, place.size().rows) +
         fmt::format("CRS         {}\n", place.crs_name()) +
         fmt::format("Extent      {}\n", place.describe_extent()) +
         fmt::format("Cell size   {:.4g} x {:.4g} m{}\n", std::sqrt(metric.col_col),
                     std::sqrt(metric.row_row),
                     place.is_flat() ? "" : " on the ground, at the centre") +
         fmt::format("Height unit {}{}\n", dem.height_unit.name,
                     dem.height_unit.is_assumed ? " (assumed; see `z_unit`)" : "") +
         fmt::format("Heights     {}{}\n",
                     heights.empty()
                         ? "none"
                         : fmt::format("{:.1f} to {:.1f} m", heights.lowest, heights.highest),
                     info.is_sampled ? " (sampled)" : "") +
         (info.suggested_stops ? ""
                               : "\nNo open ground was found; if it is all too steep, raise "
                                 "`max_slope` or check `z_unit`.\n");
}

}  // namespace

Outcome run_route(const Job& job) {
  std::vector<OutputFile> files = reserve_route_files(job);
  const RouteResult result = job.study.route(job.options, job.control);
  job.say_notes(result.notes);
  if (job.options.has("pairs") || result.plans.front().route)
    return deliver(job, result.plans, files);
  job.say_notes(job.study.notes());
  return {false, result.plans.front().failure.reason};
}

Outcome run_measure(const Job& job) {
  std::vector<OutputFile> files = reserve_route_files(job);
  const RouteResult result = job.study.measure(job.options);
  job.say_notes(result.notes);
  return deliver(job, result.plans, files);
}

Outcome run_info(const Job& job) {
  const DemInfo info = job.study.info(job.control);
  job.console.result(job.study.spell(describe(job.study.dem(), info)));
  job.say_notes(job.study.notes());
  if (!info.suggested_stops) return {};
  const auto typed = [&](Cell cell) { return job.study.georeference().describe(centre_of(cell)); };
  return {.suggestion = {{"from", typed(info.suggested_stops->first)},
                         {"to", typed(info.suggested_stops->second)},
                         {"output", "route.geojson"}}};
}

}  // namespace switchback
