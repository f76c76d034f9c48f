// design: its outputs and summary.

#include <fmt/format.h>

#include "study/job.h"
#include "switchback/export/design_writers.h"
#include "switchback/text/design_summary.h"

namespace switchback {

Outcome run_design(const Job& job) {
  const Georeference& dem = job.study.georeference();
  std::vector<OutputFile> files = job.reserve_with("curves", Content::curves);
  const std::span<const OutputFile> outputs(files.data(), job.options.all("output").size());
  for (const OutputFile& file : outputs) check_format(file, dem, {Content::designs});

  const DesignResult result = job.study.design(job.options, job.control.part(0, 0.9));
  job.say_notes(job.study.notes());
  job.say_notes(result.notes);
  if (result.designs.empty()) return {false, result.failure};
  const DesignSet set{dem, result.system, result.designs};
  for (const OutputFile& file : outputs)
    write_result(file, job.study, result, job.control.silent());
  if (outputs.empty()) job.console.result(to_geojson(set));
  if (job.options.has("curves")) files.back().write(to_curves_csv(set));

  job.console.message(summarize(result.designs.front(), dem));
  for (const Design& other : std::span(result.designs).subspan(1)) {
    const Comparison comparison = other.comparison.value_or(Comparison{});
    job.console.message(fmt::format("{}: {}; {:+.1f}%, {:.0f}% shared with the best\n", other.name,
                                    headline(other), comparison.extra_cost * 100,
                                    comparison.shared * 100));
  }
  if (std::ranges::any_of(files, [](const OutputFile& file) {
        return format_of(file).coordinates == Coordinates::survey || file.extension() == ".csv";
      }))
    job.console.message(fmt::format("Coordinates     {}\n", describe(result.system)));
  job.commit(files);
  return {};
}

}  // namespace switchback
