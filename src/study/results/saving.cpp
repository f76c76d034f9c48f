#include "switchback/study/saving.h"

#include <fmt/format.h>

#include <filesystem>

#include "study/results/headlines.h"
#include "switchback/io/writers.h"

namespace switchback {
namespace {

void draw(const OutputFile& file, const Study& study, const Terrain& terrain, MapContent content,
          const Control& control) {
  content.imagery = study.imagery();
  write_picture(file, study.georeference(), terrain, std::move(content), control);
}

}  // namespace

std::vector<OutputFile> reserve_outputs(const Study& study, const std::vector<std::string>& paths,
                                        const std::vector<std::string>& inputs,
                                        const Recipe& recipe) {
  std::vector<std::string> read = study.inputs();
  read.append_range(inputs);
  namespace fs = std::filesystem;
  std::error_code error;
  // Listing what the inputs refer to means opening them again, so it waits for a reason.
  const bool may_replace = std::ranges::any_of(paths, [&](const std::string& path) {
    return fs::exists(path, error) || fs::exists(fs::path(path).replace_extension(".prj"), error);
  });
  const std::vector<std::string> protected_files = may_replace ? files_behind(read) : read;
  const auto whole = [&](const std::string& path) {
    return fs::weakly_canonical(fs::absolute(path, error), error);
  };
  std::vector<OutputFile> files;
  for (const std::string& path : paths) {
    if (std::ranges::any_of(
            files, [&](const OutputFile& file) { return whole(file.path()) == whole(path); }))
      throw OptionError(fmt::format("{} is given twice as an output", path));
    files.emplace_back(path, protected_files, recipe);
  }
  return files;
}

void write_result(const OutputFile& file, const Study& study, const RouteResult& result,
                  const Control& control) {
  const Georeference& dem = study.georeference();
  const std::optional<Uncertainty>& runs = result.uncertainty;
  const Content kind =
      runs ? check_format(file, dem, {Content::map, Content::routes, Content::raster})
           : check_format(file, dem, {Content::map, Content::routes});
  if (kind == Content::routes)
    return write_routes(file, dem, study.terrain(), result.plans, control);
  MapContent map{.plans = result.plans, .count_unit = "runs", .known_lines = result.known_lines};
  if (runs) {
    if (kind == Content::raster) return write_raster(file, dem, runs->counts, "runs", control);
    map.title = headline(*runs);
    map.counts = &runs->counts;
  }
  draw(file, study, study.terrain(), map, control);
}

void write_result(const OutputFile& file, const Study& study, const CorridorResult& result,
                  const Control& control) {
  const CostValues& costs = result.corridor.costs;
  const bool has_edge = result.within < infinity;
  if (check_format(file, study.georeference(), {Content::raster, Content::areas, Content::map}) ==
          Content::areas &&
      !has_edge)
    throw OptionError("polygons need `within_pct`, such as 5");
  write_costs(file, study.georeference(), result.space.terrain(),
              {.plans = {&result.best, 1},
               .costs = &costs,
               .cost_unit = result.space.traveller().model.unit(),
               .isolines = has_edge ? std::vector{costs.limit()} : std::vector<double>{},
               .title = headline(result),
               .times = result.times ? &*result.times : nullptr,
               .imagery = study.imagery()},
              control);
}

void write_result(const OutputFile& file, const Study& study, const MatrixResult& result,
                  const Control& /*control*/) {
  check_format(file, study.georeference(), {Content::matrix});
  file.write(to_csv(result.matrix));
}

void write_result(const OutputFile& file, const Study& study, const NetworkResult& result,
                  const Control& control) {
  const Georeference& dem = study.georeference();
  const Network& network = result.network;
  const Content kind =
      check_format(file, dem, {Content::matrix, Content::map, Content::routes, Content::raster});
  const bool shows_counts =
      kind == Content::raster || (kind == Content::map && result.options.links_all());
  const bool is_kept = shows_counts              ? !network.counts.extent().empty()
                       : kind == Content::matrix ? !network.links.empty()
                                                 : !result.routes.empty();
  if (!is_kept && network.link_count > 0) {
    throw InputError(fmt::format("{}: the network was made without its {}", file.path(),
                                 shows_counts              ? "counts"
                                 : kind == Content::matrix ? "links"
                                                           : "routes"));
  }
  if (kind == Content::matrix) return file.write(to_csv(network, result.space.has_times()));
  if (kind == Content::raster) return write_raster(file, dem, network.counts, "routes", control);
  if (kind == Content::routes)
    return write_routes(file, dem, study.terrain(), result.routes, control);
  MapContent map{.title = headline(result), .count_unit = "routes"};
  if (shows_counts) map.counts = &network.counts;
  if (!shows_counts) map.plans = result.routes;
  if (!shows_counts || !result.is_lattice) map.sites = network.sites;
  draw(file, study, study.terrain(), map, control);
}

void write_result(const OutputFile& file, const Study& study, const DesignResult& result,
                  const Control& control) {
  write_designs(file, {study.georeference(), result.system, result.designs}, study.terrain(),
                control, study.imagery());
}

const CellValues& SurfaceProducts::nearest(const Control& control) {
  if (!nearest_) nearest_ = study_->nearest_source(*surface_, control);
  return *nearest_;
}

const std::vector<CostArea>& SurfaceProducts::isochrones(const Control& control) {
  if (surface_->levels.empty())
    throw OptionError("a vector output needs `isochrones`, such as 30min,1h,2h");
  return isochrones_ ? *isochrones_ : isochrones_.emplace(study_->isochrones(*surface_, control));
}

const CoverageTable& SurfaceProducts::coverage(const Control& control) {
  if (coverage_) return *coverage_;
  return coverage_.emplace(
      study_->coverage(*surface_, nearest(control.part(0, 0.6)), control.part(0.6, 1)));
}

void SurfaceProducts::write(const OutputFile& file, const Control& control) {
  const Georeference& dem = study_->georeference();
  const std::string_view unit = surface_->space.traveller().model.unit();
  const CostValues* times = surface_->times ? &*surface_->times : nullptr;
  const Content kind =
      check_format(file, dem, {Content::raster, Content::areas, Content::map, Content::coverage});
  if (kind == Content::raster)
    return write_raster(file, dem, surface_->costs, unit, control, times);
  if (kind == Content::areas) return write_areas(file, dem, isochrones(control), unit);
  if (kind == Content::coverage) return file.write(to_csv(coverage(control), unit));
  MapContent map{.costs = times != nullptr ? times : &surface_->costs,
                 .cost_unit = unit,
                 .isolines = surface_->levels,
                 .title = headline(*surface_),
                 .sources = surface_->sources};
  if (!surface_->levels.empty())
    map.write_data = [&](const OutputFile& data) { write(data, control.silent()); };
  draw(file, *study_, surface_->space.terrain(), map, control);
}

void SurfaceProducts::write_nearest(const OutputFile& file, const Control& control) {
  const Georeference& dem = study_->georeference();
  const Content kind = check_format(file, dem, {Content::raster, Content::areas, Content::map});
  const CellValues& numbers = nearest(control.part(0, 0.6));
  const Control rest = control.part(0.6, 1);
  if (kind == Content::raster) return write_raster(file, dem, numbers, "source number", rest);
  if (kind == Content::areas)
    return write_areas(file, dem, study_->catchments(*surface_, numbers, rest), "");
  draw(file, *study_, surface_->space.terrain(),
       {.title = fmt::format("The cheapest of {} sources ({})", surface_->sources.size(),
                             describe(surface_->space)),
        .sources = surface_->sources,
        .catchments = &numbers,
        .write_data = [&](const OutputFile& data) { write_nearest(data, rest.silent()); }},
       rest);
}

}  // namespace switchback
