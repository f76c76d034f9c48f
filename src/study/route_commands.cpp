// route, measure and info: their outputs and summaries.

#include <fmt/format.h>

#include "study/job.h"
#include "switchback/text/summary.h"

namespace switchback {
namespace {

/// Writes plans as they come, and then sums them up.
class Delivery {
 public:
  explicit Delivery(const Job& job) : job_(&job), files_(job.reserve(job.options.all("output"))) {
    const Georeference& dem = job.study.georeference();
    for (const OutputFile& file : files_) {
      const Content kind =
          check_format(file, dem, {Content::map, Content::routes, Content::raster});
      if (kind != Content::routes && job.options.has("dem_error")) {
        of_runs_.emplace_back(&file, kind);
      } else if (kind == Content::map && job.options.has("against")) {
        comparisons_.push_back(&file);
      } else {
        writers_.emplace_back(file, dem, job.study.terrain());
      }
    }
    if (files_.empty()) writers_.emplace_back(job.console.result, dem);
  }

  void add(const RouteResult& some, bool is_last) {
    job_->say_notes(some.notes);
    for (RouteWriter& writer : writers_) writer.add(some.plans, is_last, job_->control.silent());
    if (some.uncertainty) write_runs(some.plans, *some.uncertainty);
    for (const OutputFile* file : comparisons_) {
      write_map(*file, job_->study.georeference(), job_->study.terrain(),
                {.plans = some.plans, .known_lines = some.known_lines}, job_->control.silent());
    }
    for (const Plan& plan : some.plans) {
      say_summary(plan, is_last && count_ == 0 && some.plans.size() == 1);
      failures_ += plan.route ? 0 : 1;
      ++count_;
    }
  }

  Outcome finish() {
    if (count_ > most_listed || failures_ > 0)
      job_->console.message(
          fmt::format("{} of {} pairs have a route.\n", count_ - failures_, count_));
    job_->say_notes(job_->study.notes());
    if (!job_->study.georeference().is_earth() && !job_->study.dem().is_board) {
      job_->say_notes(
          {"the DEM has no coordinate system on Earth, so x and y are its own, not "
           "longitude and latitude"});
    }
    job_->commit(files_);
    return {failures_ == 0};
  }

 private:
  static constexpr std::size_t most_listed = 20;

  void write_runs(std::span<const Plan> plans, const Uncertainty& runs) const {
    const Georeference& dem = job_->study.georeference();
    const Control control = job_->control.silent();
    const std::string title =
        fmt::format("{} runs with an error of {:.3g} {}, alike over {}", runs.costs.size(),
                    runs.error.deviation_m / length_unit().size, length_unit().symbol,
                    format_distance(runs.error.range_m));
    job_->console.message(title + "\n");
    for (const auto& [file, kind] : of_runs_) {
      if (kind == Content::raster) {
        write_raster(*file, dem, runs.counts, "runs", control);
      } else {
        write_map(*file, dem, job_->study.terrain(),
                  {.plans = plans, .title = title, .counts = &runs.counts, .count_unit = "runs"},
                  control);
      }
    }
  }

  void say_summary(const Plan& plan, bool is_alone) {
    const auto& say = job_->console.message;
    const std::optional<Route>& route = plan.route;
    const std::string name = plan.name.empty() ? fmt::format("Route {}", count_ + 1) : plan.name;
    if (route && (is_alone || route->stops.empty())) {
      if (!is_alone || (!plan.name.empty() && !route->comparison)) say(name + "\n");
      say(job_->study.spell(summarize(*route, job_->study.georeference())));
    } else if (count_ >= most_listed) {
      // A route that is not listed is still named, if there is something to know about it.
      if (!route || route->notes.empty() || ++noted_ > most_listed + 1) return;
      if (noted_ > most_listed) return say("Later routes have notes too.\n");
      say(name + "\n");
    } else if (route && route->comparison && count_ > 0) {
      say(fmt::format("{}: {}; {:+.1f}%, {:.0f}% shared with the best\n", name, headline(*route),
                      route->comparison->extra_cost * 100, route->comparison->shared * 100));
    } else {
      say(fmt::format("{}: {}\n", name, route ? headline(*route) : plan.failure.reason));
    }
    if (route) job_->say_notes(route->notes);
  }

  const Job* job_;
  std::vector<OutputFile> files_;
  std::vector<RouteWriter> writers_;
  std::vector<std::pair<const OutputFile*, Content>> of_runs_;
  std::vector<const OutputFile*> comparisons_;
  std::size_t count_ = 0;
  std::size_t failures_ = 0;
  std::size_t noted_ = 0;
};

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

Outcome run_route(const Job& job) {
  Delivery delivery(job);
  if (job.options.has("pairs")) {
    job.study.route_pairs(
        job.options, [&](RouteResult&& some, bool is_last) { delivery.add(some, is_last); },
        job.control);
    return delivery.finish();
  }
  const RouteResult result = job.study.route(job.options, job.control);
  if (!result.plans.front().route) {
    job.say_notes(result.notes);
    job.say_notes(job.study.notes());
    return {false, result.plans.front().failure.reason};
  }
  delivery.add(result, true);
  return delivery.finish();
}

Outcome run_measure(const Job& job) {
  Delivery delivery(job);
  delivery.add(job.study.measure(job.options), true);
  return delivery.finish();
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
