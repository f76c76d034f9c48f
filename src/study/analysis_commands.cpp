// surface, corridor and matrix: their outputs and summaries.

#include <fmt/format.h>

#include "study/job.h"
#include "switchback/text/quantities.h"
#include "switchback/text/summary.h"

namespace switchback {
namespace {

/// How many of the files take that kind of content from a field of costs.
std::ptrdiff_t count_of(Content kind, std::span<const OutputFile> files, const Job& job) {
  return std::ranges::count(files, kind, [&](const OutputFile& file) {
    return check_format(file, job.study.georeference(),
                        {Content::raster, Content::areas, Content::map});
  });
}

/// With `shows_times`, maps and areas are of the times where those differ from the costs.
void write_each(std::span<const OutputFile> files, const Job& job, const SearchSpace& space,
                const MapContent& content, const Control& control, bool shows_times = false) {
  const double share = 1.0 / static_cast<double>(files.size());
  double done = 0;
  for (const OutputFile& file : files) {
    MapContent shown = content;
    if (shows_times && content.times != nullptr && count_of(Content::raster, {&file, 1}, job) == 0)
      shown.costs = content.times;
    write_costs(file, job.study.georeference(), space.terrain(), shown,
                control.part(done, done + share));
    done += share;
  }
}

}  // namespace

Outcome run_surface(const Job& job) {
  const bool with_nearest = job.options.has("nearest");
  if (job.options.has("from") && !job.options.has("output") && !with_nearest)
    throw OptionError("give an output: `output` cost.tif");
  std::vector<OutputFile> files = job.reserve_with("nearest", Content::raster);
  const std::span<const OutputFile> outputs(files.data(), job.options.all("output").size());
  const std::string_view unit = job.study.options().traveller.model.unit();
  const std::ptrdiff_t rasters = count_of(Content::raster, outputs, job);
  Options options = job.options;
  const bool is_bounded =
      options
          .parsed("max_cost", [unit](auto text, auto name) { return parse_cost(text, unit, name); })
          .has_value();
  if (const auto isochrones = options.text("isochrones")) {
    const double last = parse_costs(*isochrones, unit, "`isochrones`").back();
    if (rasters == std::ssize(outputs))
      throw OptionError("`isochrones` needs a vector output too: add `output` isochrones.geojson");
    if (rasters == 0 && !with_nearest && !is_bounded && !job.study.terrain().has_penalties())
      options.add("max_cost", fmt::to_string(last));
  } else if (count_of(Content::areas, outputs, job) > 0) {
    throw OptionError("a vector output needs `isochrones`, such as 30min,1h,2h");
  }

  const SurfaceResult surface = job.study.surface(options, job.control.part(0, 0.7));
  job.say_notes(job.study.notes());
  job.say_notes(surface.notes);
  const std::vector<Source>& sources = surface.sources;
  const std::string title = fmt::format("{} {} {} source{} ({})", unit == "s" ? "Time" : "Cost",
                                        options.is_on("reverse") ? "to" : "from", sources.size(),
                                        sources.size() == 1 ? "" : "s", describe(surface.space));
  const MapContent content{.costs = &surface.costs,
                           .cost_unit = unit,
                           .isolines = surface.levels,
                           .title = title,
                           .times = surface.times ? &*surface.times : nullptr};
  write_each(outputs, job, surface.space, content, job.control.part(0.7, with_nearest ? 0.8 : 1),
             true);
  if (with_nearest) {
    write_raster(files.back(), job.study.georeference(),
                 *job.study.nearest_source(surface, job.control.part(0.8, 0.95)), "source number",
                 job.control.part(0.95, 1));
  }
  job.console.message(fmt::format("{}, in {}\n", title, unit));
  if (surface.times && rasters > 0)
    job.say_notes({"band 1 has the cost with its penalties, and band 2 the time"});
  for (std::size_t i = 0; with_nearest && sources.size() <= 20 && i < sources.size(); ++i) {
    if (!sources[i].name.empty())
      job.console.message(fmt::format("Source {}: {}\n", i + 1, sources[i].name));
  }
  job.commit(files);
  return {};
}

Outcome run_corridor(const Job& job) {
  if (!job.options.has("output"))
    throw OptionError("give `from`, `to` and an output: `output` corridor.tif");
  const std::optional<double> within = job.options.parsed("within_pct", parse_percent);
  std::vector<OutputFile> files = job.reserve(job.options.all("output"));
  if (count_of(Content::areas, files, job) > 0 && !within)
    throw OptionError("polygons need `within_pct`, such as 5");

  const CorridorResult result = job.study.corridor(job.options, job.control.part(0, 0.8));
  job.say_notes(job.study.notes());
  job.say_notes(result.notes);
  const Corridor& corridor = result.corridor;
  if (corridor.best_cost == infinity) return {false, result.best.failure.reason};
  const std::string_view unit = result.space.traveller().model.unit();
  const std::string title =
      fmt::format("Best route {} ({}){}",
                  result.times && result.best.route
                      ? main_cost(result.best.route->total, result.best.route->model)
                      : format_cost(corridor.best_cost, unit),
                  describe(result.space),
                  within ? fmt::format("; ground within {:g}% of it", *within * 100) : "");
  const std::vector<double> edge =
      within ? std::vector{corridor.costs.limit()} : std::vector<double>{};
  write_each(files, job, result.space,
             {{&result.best, 1},
              &corridor.costs,
              unit,
              edge,
              title,
              result.times ? &*result.times : nullptr},
             job.control.part(0.8, 1));
  job.console.message(title + "\n");
  job.commit(files);
  return {};
}

Outcome run_matrix(const Job& job) {
  std::vector<OutputFile> files = job.reserve_with("routes", Content::routes);
  const std::span<const OutputFile> outputs(files.data(), job.options.all("output").size());
  for (const OutputFile& file : outputs)
    check_format(file, job.study.georeference(), {Content::matrix});

  const MatrixResult result = job.study.matrix(job.options, job.control);
  job.say_notes(job.study.notes());
  job.say_notes(result.notes);
  const CostMatrix& matrix = result.matrix;
  const std::string table = to_csv(matrix);
  for (const OutputFile& file : outputs) file.write(table);
  if (job.options.has("routes")) {
    write_routes(files.back(), job.study.georeference(), result.space.terrain(), matrix.routes,
                 job.control.silent());
  }
  if (outputs.empty()) job.console.result(table);
  job.console.message(
      fmt::format("{} x {} costs in {} ({}); {} pairs have no route{}\n", matrix.from.size(),
                  matrix.to.size(), result.space.traveller().model.unit(), describe(result.space),
                  std::ranges::count(matrix.costs, infinity),
                  job.options.has("max_cost") ? job.study.spell(" within `max_cost`") : ""));
  job.commit(files);
  return {};
}

}  // namespace switchback
