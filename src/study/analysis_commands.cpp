// corridor and matrix: their outputs and summaries.

#include <fmt/format.h>

#include "study/job.h"
#include "switchback/text/quantities.h"
#include "switchback/text/summary.h"

namespace switchback {

Outcome run_corridor(const Job& job) {
  if (!job.options.has("output"))
    throw OptionError("give `from`, `to` and an output: `output` corridor.tif");
  const std::optional<double> within = job.options.parsed("within_pct", parse_percent);
  std::vector<OutputFile> files = job.reserve(job.options.all("output"));
  const std::vector<Content> kinds =
      job.kinds_of(files, {Content::raster, Content::areas, Content::map});
  if (std::ranges::contains(kinds, Content::areas) && !within)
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
  const MapContent content{{&result.best, 1},
                           &corridor.costs,
                           unit,
                           edge,
                           title,
                           result.times ? &*result.times : nullptr};
  for (const OutputFile& file : files)
    write_costs(file, job.study.georeference(), result.space.terrain(), content,
                job.control.silent());
  job.console.message(title + "\n");
  job.commit(files);
  return {};
}

Outcome run_matrix(const Job& job) {
  std::vector<OutputFile> files = job.reserve_with("routes", Content::routes);
  const std::span<const OutputFile> outputs(files.data(), job.options.all("output").size());
  static_cast<void>(job.kinds_of(outputs, {Content::matrix}));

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
