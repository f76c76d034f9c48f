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
    nearest_kinds_ = job.kinds_of(std::span(files_).subspan(first_nearest_),
                                  {Content::raster, Content::areas, Content::map});
  }

  [[nodiscard]] bool has(Content kind) const { return std::ranges::contains(kinds_, kind); }
  [[nodiscard]] bool has_nearest() const { return !nearest_kinds_.empty(); }
  [[nodiscard]] bool prints_table() const {
    return !has(Content::coverage) &&
           (job_->options.has("population") || job_->options.has("zones"));
  }
  [[nodiscard]] bool needs_table() const { return has(Content::coverage) || prints_table(); }
  [[nodiscard]] bool empty() const { return files_.empty(); }

  /// Returns the summary of the table, if there is one.
  std::string write(const SurfaceResult& surface, const MapContent& map,
                    const Control& control) const {
    const Study& study = job_->study;
    const auto nearest = has_nearest() || needs_table()
                             ? study.nearest_source(surface, control.part(0, 0.2))
                             : nullptr;
    const auto areas = has(Content::areas) ? study.isochrones(surface, control.part(0.2, 0.6))
                                           : std::vector<CostArea>{};
    const CoverageTable table =
        needs_table() ? study.coverage(surface, *nearest, control.part(0.6, 0.7)) : CoverageTable{};
    for (std::size_t i = 0; i < files_.size(); ++i) {
      const double share = 0.3 / static_cast<double>(files_.size());
      const Control part = control.part(0.7 + share * static_cast<double>(i),
                                        0.7 + share * static_cast<double>(i + 1));
      const OutputFile& file = files_[i];
      if (i >= first_nearest_) {
        write_nearest(file, nearest_kinds_[i - first_nearest_], surface, *nearest, map, part);
      } else if (kinds_[i] == Content::coverage) {
        file.write(to_csv(table, map.cost_unit));
      } else if (kinds_[i] == Content::areas) {
        write_areas(file, study.georeference(), areas, map.cost_unit);
      } else {
        MapContent shown = map;
        if (kinds_[i] == Content::map && map.times != nullptr) shown.costs = map.times;
        write_costs(file, study.georeference(), surface.space.terrain(), shown, part);
      }
    }
    if (prints_table()) job_->console.result(to_csv(table, map.cost_unit));
    return summarize(table, map.cost_unit);
  }

  void commit() { job_->commit(files_); }

 private:
  void write_nearest(const OutputFile& file, Content kind, const SurfaceResult& surface,
                     const CellValues& nearest, const MapContent& map,
                     const Control& control) const {
    const Georeference& dem = job_->study.georeference();
    if (kind == Content::raster) return write_raster(file, dem, nearest, "source number", control);
    if (kind == Content::areas)
      return write_areas(file, dem, job_->study.catchments(surface, nearest, control),
                         map.cost_unit);
    write_map(file, dem, surface.space.terrain(),
              {.title = fmt::format("The cheapest of {} sources ({})", surface.sources.size(),
                                    describe(surface.space)),
               .sites = map.sites,
               .catchments = &nearest},
              control);
  }

  const Job* job_;
  std::size_t first_nearest_;
  std::vector<OutputFile> files_;
  std::vector<Content> kinds_;
  std::vector<Content> nearest_kinds_;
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
  std::vector<Stop> points;
  for (const Source& source : sources) {
    if (source.is_point) points.push_back({source.point(), source.name});
  }
  const MapContent map{
      .costs = &surface.costs,
      .cost_unit = unit,
      .isolines = surface.levels,
      .title = fmt::format("{} {} {} source{} ({})", unit == "s" ? "Time" : "Cost",
                           job.options.is_on("reverse") ? "to" : "from", sources.size(),
                           sources.size() == 1 ? "" : "s", describe(surface.space)),
      .times = surface.times ? &*surface.times : nullptr,
      .sites = points};
  const std::string bands = files.write(surface, map, job.control.part(0.6, 1));
  job.console.message(fmt::format("{}, in {}\n{}", map.title, unit, bands));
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
