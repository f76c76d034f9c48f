// surface: its outputs and its summary.

#include <fmt/format.h>

#include "study/job.h"
#include "switchback/text/quantities.h"
#include "switchback/text/summary.h"

namespace switchback {
namespace {

/// The files of `output`, and then those of `nearest`.
class SurfaceFiles {
 public:
  explicit SurfaceFiles(const Job& job)
      : job_(&job), first_nearest_(job.options.all("output").size()) {
    std::vector<std::string> paths = job.options.all("output");
    paths.append_range(job.options.all("nearest"));
    files_ = job.reserve(paths);
    kinds_ = job.kinds_of(std::span(files_).first(first_nearest_),
                          {Content::raster, Content::areas, Content::map, Content::coverage});
    static_cast<void>(job.kinds_of(std::span(files_).subspan(first_nearest_),
                                   {Content::raster, Content::areas, Content::map}));
  }

  [[nodiscard]] bool has(Content kind) const { return std::ranges::contains(kinds_, kind); }
  [[nodiscard]] bool has_nearest() const { return files_.size() > first_nearest_; }
  [[nodiscard]] bool prints_table() const {
    return !has(Content::coverage) &&
           (job_->options.has("population") || job_->options.has("zones"));
  }
  [[nodiscard]] bool needs_table() const { return has(Content::coverage) || prints_table(); }
  [[nodiscard]] bool empty() const { return files_.empty(); }

  void write(SurfaceProducts& products, const Control& control) const {
    const auto share = [&](std::size_t done) {
      return static_cast<double>(done) / static_cast<double>(files_.size());
    };
    for (std::size_t i = 0; i < files_.size(); ++i) {
      const Control part = control.part(share(i), share(i + 1));
      i < first_nearest_ ? products.write(files_[i], part)
                         : products.write_nearest(files_[i], part);
    }
  }

  void commit() { job_->commit(files_); }

 private:
  const Job* job_;
  std::size_t first_nearest_;
  std::vector<OutputFile> files_;
  std::vector<Content> kinds_;
};

/// The job's options, with a `max_cost` where no output needs the ground beyond the isochrones.
Options checked_and_bounded(const Job& job, const SurfaceFiles& files) {
  Options options = job.options;
  if (options.has("from") && files.empty() && !files.needs_table())
    throw OptionError("give an output: `output` cost.tif");
  const std::string_view unit = job.study.options().traveller.model.unit();
  const std::optional<double> limit = options.parsed(
      "max_cost",
      [unit](const auto& text, const auto& name) { return parse_cost(text, unit, name); });
  const std::optional<std::string> isochrones = options.text("isochrones");
  if (!isochrones) {
    if (files.has(Content::areas))
      throw OptionError("a vector output needs `isochrones`, such as 30min,1h,2h");
    return options;
  }
  const double last = parse_costs(*isochrones, unit, "`isochrones`").back();
  if (!files.has(Content::areas) &&
      (options.is_on("per_source") || (!files.has(Content::map) && !files.needs_table())))
    throw OptionError("`isochrones` needs a vector output too: add `output` isochrones.geojson");
  if (!files.has(Content::raster) && !files.has_nearest() && !files.needs_table() && !limit &&
      !job.study.terrain().has_penalties())
    options.add("max_cost", fmt::to_string(last));
  return options;
}

}  // namespace

Outcome run_surface(const Job& job) {
  SurfaceFiles files(job);
  const SurfaceResult surface =
      job.study.surface(checked_and_bounded(job, files), job.control.part(0, 0.6));
  job.say_notes(job.study.notes());
  job.say_notes(surface.notes);
  const std::string_view unit = job.study.options().traveller.model.unit();
  const std::vector<Source>& sources = surface.sources;
  SurfaceProducts products(job.study, surface);
  files.write(products, job.control.part(0.6, 1));
  if (files.prints_table())
    job.console.result(to_csv(products.coverage(job.control.silent()), unit));
  job.console.message(fmt::format("{}, in {}\n{}", headline(surface), unit,
                                  files.needs_table() ? summarize(products.coverage(), unit) : ""));
  if (surface.times && files.has(Content::raster))
    job.say_notes({"band 1 has the cost with its penalties, and band 2 the time"});
  for (std::size_t i = 0; files.has_nearest() && sources.size() <= 20 && i < sources.size(); ++i) {
    if (!sources[i].name.empty())
      job.console.message(fmt::format("Source {}: {}\n", i + 1, sources[i].name));
  }
  files.commit();
  return {};
}

}  // namespace switchback
