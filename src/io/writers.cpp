#include "switchback/io/writers.h"

#include "export/route_formats.h"
#include "switchback/map/sheets.h"
#include "switchback/page/page.h"

namespace switchback {

RouteWriter::RouteWriter(const OutputFile& file, const Georeference& dem, const Terrain& terrain,
                         Imagery imagery)
    : file_(&file),
      dem_(&dem),
      terrain_(&terrain),
      sink_([&file](std::string_view text) { file.append(text); }),
      recipe_(file.recipe()),
      imagery_(std::move(imagery)) {
  check_format(file, dem, {Content::routes});
}

RouteWriter::RouteWriter(std::function<void(std::string_view)> sink, const Georeference& dem)
    : dem_(&dem), sink_(std::move(sink)) {}

RouteWriter::RouteWriter(RouteWriter&& other) noexcept = default;
RouteWriter::~RouteWriter() = default;

void RouteWriter::add(std::span<const Plan> plans, bool is_last, const Control& control) {
  if (!stream_ && held_.empty()) {
    const RouteColumns columns(plans, !is_last, terrain_ != nullptr && terrain_->has_trails());
    const Writer writer = file_ == nullptr ? Writer::geojson : format_of(*file_).writer;
    if (writer == Writer::geojson) stream_ = stream_geojson(*dem_, columns, sink_, recipe_);
    if (writer == Writer::csv) stream_ = stream_vertex_csv(*dem_, columns, sink_);
    if (writer == Writer::gdal && format_of(*file_).coordinates == Coordinates::map && !is_last)
      stream_ = stream_through_gdal(*file_, *dem_, columns);
  }
  if (stream_) {
    stream_->add(plans);
    if (is_last) stream_->finish();
    return;
  }
  constexpr std::size_t copies = 8;  // What the route, its document and its text take, at most.
  for (const Plan& plan : plans)
    charge_.add(copies * (sizeof(Plan) + (plan.route ? plan.route->bytes() : 0)));
  if (!is_last || !held_.empty()) held_.append_range(plans);
  if (is_last) write_whole(held_.empty() ? plans : held_, control);
}

void RouteWriter::write_whole(std::span<const Plan> plans, const Control& control) const {
  const Writer writer = format_of(*file_).writer;
  if (writer == Writer::czml) return file_->write(to_czml(*dem_, plans, recipe_));
  if (writer == Writer::svg) return file_->write(to_profile_svg(plans, recipe_));
  if (writer != Writer::gdal)
    return write_picture(*file_, *dem_, *terrain_, {.plans = plans, .imagery = imagery_}, control);
  write_routes_through_gdal(*file_, *dem_, plans);
}

void write_routes(const OutputFile& file, const Georeference& dem, const Terrain& terrain,
                  std::span<const Plan> plans, const Control& control, const Imagery& imagery) {
  RouteWriter(file, dem, terrain, imagery).add(plans, true, control);
}

void save_route(const std::string& path, const Dem& dem, const Plan& plan) {
  if (!plan.route) throw InputError(plan.failure.reason);
  OutputFile file(path);
  write_routes(file, *dem.georeference, dem.terrain, {&plan, 1});
  file.commit();
}

void write_designs(const OutputFile& file, const DesignSet& set, const Terrain& terrain,
                   const Control& control, const Imagery& imagery) {
  check_format(file, set.dem, {Content::designs});
  const Writer writer = format_of(file).writer;
  if (writer == Writer::geojson) return file.write(to_geojson(set, file.recipe()));
  if (writer == Writer::landxml) return file.write(to_landxml(set, file.recipe()));
  if (writer == Writer::csv) return file.write(to_stakes_csv(set));
  if (writer == Writer::pdf) return file.write(to_sheets(set, terrain, control, file.recipe()));
  if (writer == Writer::gdal) return write_designs_through_gdal(file, set);
  std::vector<Plan> plans;
  for (const Design& design : set.designs) plans.push_back({design.as_route(), {}, design.name});
  write_picture(file, set.dem, terrain,
                {.plans = plans,
                 .designs = set.designs,
                 .imagery = imagery,
                 .write_data = [&](const OutputFile& data) { write_designs(data, set, terrain); }},
                control);
}

void write_picture(const OutputFile& file, const Georeference& dem, const Terrain& terrain,
                   MapContent content, const Control& control) {
  if (file.extension() != ".html") return write_map(file, dem, terrain, content, control);
  if (!content.write_data && !content.plans.empty())
    content.write_data = [&](const OutputFile& data) {
      write_routes(data, dem, terrain, content.plans);
    };
  write_page(file, dem, terrain, content, control);
}

void write_costs(const OutputFile& file, const Georeference& dem, const Terrain& terrain,
                 const MapContent& content, const Control& control) {
  const Content kind = check_format(file, dem, {Content::raster, Content::areas, Content::map});
  if (kind == Content::raster)
    return write_raster(file, dem, *content.costs, content.cost_unit, control, content.times);
  if (kind == Content::map) return write_picture(file, dem, terrain, content, control);
  write_areas(file, dem,
              measured(cost_areas(*content.costs, content.isolines, control), terrain.elevation()),
              content.cost_unit);
}

}  // namespace switchback
