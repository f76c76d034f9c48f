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
  if (result.corridor.best_cost == infinity) return {false, result.best.failure.reason};
  for (const OutputFile& file : files) write_result(file, job.study, result, job.control.silent());
  job.console.message(headline(result) + "\n");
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
  for (const OutputFile& file : outputs) write_result(file, job.study, result);
  if (job.options.has("routes")) {
    write_routes(files.back(), job.study.georeference(), result.space.terrain(), matrix.routes,
                 job.control.silent(), job.study.imagery());
  }
  if (outputs.empty()) job.console.result(to_csv(matrix));
  job.console.message(headline(result) +
                      job.study.spell(job.options.has("max_cost") ? " within `max_cost`\n" : "\n"));
  job.commit(files);
  return {};
}

}  // namespace switchback
