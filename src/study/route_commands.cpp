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
      if (job.options.has("dem_error")) {
        check_format(file, dem, {Content::routes, Content::raster});
      } else if (job.options.has("pairs")) {
        writers_.emplace_back(file, dem, job.study.terrain(), job.study.imagery());
      } else {
        check_format(file, dem, {Content::routes});
      }
    }
    if (files_.empty()) writers_.emplace_back(job.console.result, dem);
  }

  void add(const RouteResult& some, bool is_last) {
    job_->say_notes(some.notes);
    for (RouteWriter& writer : writers_) writer.add(some.plans, is_last, job_->control.silent());
    if (writers_.empty()) {
      for (const OutputFile& file : files_)
        write_result(file, job_->study, some, job_->control.silent());
    }
    if (some.uncertainty) job_->console.message(headline(*some.uncertainty) + "\n");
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

  void say_summary(const Plan& plan, bool is_alone) {
    const auto& say = job_->console.message;
    const std::optional<Route>& route = plan.route;
    const std::string name = route_name(plan, count_);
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
  std::size_t count_ = 0;
  std::size_t failures_ = 0;
  std::size_t noted_ = 0;
};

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
  delivery.add(job.study.measure(job.options, job.control), true);
  return delivery.finish();
}

Outcome run_info(const Job& job) {
  const DemInfo info = job.study.info(job.control);
  job.console.result(summarize(job.study, info));
  job.say_notes(job.study.notes());
  if (!info.suggested_stops) return {};
  const auto typed = [&](Cell cell) { return job.study.georeference().describe(centre_of(cell)); };
  return {.suggestion = {{"from", typed(info.suggested_stops->first)},
                         {"to", typed(info.suggested_stops->second)},
                         {"output", "route.geojson"}}};
}

}  // namespace switchback
