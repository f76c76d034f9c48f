#include "switchback/study/restoring.h"

#include <fmt/format.h>

#include <filesystem>

#include "gis/gdal_support.h"
#include "switchback/study/commands.h"
#include "text/strings.h"

namespace switchback {
namespace {

/// Only the last part of a name counts, so a file cannot lead to another folder or to the network.
std::optional<std::string> locate(const std::string& recorded, const Study& study,
                                  const std::string& beside) {
  const auto [name, filter] = split_filter(public_name(recorded));
  std::vector<std::string> places = study.inputs();
  std::erase_if(places, [&](const std::string& input) { return public_name(input) != name; });
  places.push_back(std::filesystem::path(beside).replace_filename(name));
  places.push_back("./" + name);
  for (const std::string& place : places) {
    if (std::error_code error; std::filesystem::exists(split_layer_name(place).first, error))
      return filter.empty() ? place : fmt::format("{}{}{}", place, filter_mark, filter);
  }
  return std::nullopt;
}

bool is_built_in(const std::string& option, const std::string& value) {
  return (option == "model" || option == "classes" || option == "standard") &&
         value.find_first_of("./:") == std::string::npos;
}

}  // namespace

Options restore_options(const Recipe& recipe, const OptionTable& table, const Study& study,
                        const std::string& path, std::vector<std::string>& notes) {
  Options options;
  bool has_lost_layer = false;
  for (const auto& [name, value] : recipe.options) {
    const auto row = std::ranges::find(table, name, &OptionInfo::name);
    if (row == table.end() || row->kind == OptionKind::output ||
        (has_lost_layer && (name == "classes" || name == "factor")))
      continue;
    const bool is_file =
        row->kind == OptionKind::input && !parse_point(value) && !is_built_in(name, value);
    const std::optional<std::string> found = is_file ? locate(value, study, path) : value;
    has_lost_layer = !found;
    if (found) options.add(name, *found);
    if (!found)
      notes.push_back(study.spell(fmt::format("{} was made with `{}` {}, which is not beside it",
                                              path, name, excerpt(value))));
  }
  for (const auto& [option, needed] : dependent_options) {
    if (!options.has(needed)) options.set(option, {});
  }
  return options;
}

Study restore_study(const Recipe& recipe, const Study& study, const Options& kept,
                    const std::string& path, std::vector<std::string>& notes) {
  const StudySpec& spec = study.spec();
  std::vector<std::string> own{"threads", "memory", "allow_network", "imagery", "units"};
  // How another DEM was to be read says nothing about this one.
  if (spec.dem.empty() || recipe.dem.empty() || recipe.dem.front() != public_name(spec.dem.front()))
    own.append_range(dem_options);
  if (spec.dem.empty()) own.insert(own.end(), {"cost", "cost_unit"});
  OptionTable table = study_options();
  std::erase_if(table, [&](const OptionInfo& row) { return std::ranges::contains(own, row.name); });
  Recipe rest;
  std::string owner;  // `classes` and `factor` go with the layer before them.
  for (const auto& option : recipe.options) {
    if (option.first != "classes" && option.first != "factor") owner = option.first;
    if (!kept.has(owner)) rest.options.push_back(option);
  }
  Options options = restore_options(rest, table, study, path, notes);
  for (const auto& [name, value] : spec.options.entries()) {
    if (std::ranges::contains(own, name) || kept.has(name)) options.add(name, value);
  }
  return study.with_options(options);
}

std::vector<Stop> restore_stops(const SavedRoute& saved, const Track& line, const Study& study,
                                const std::string& path, std::vector<std::string>& notes) {
  const PlaceReader reader(study.dem().georeference);
  std::vector<Stop> stops;
  stops.reserve(saved.stops.size());
  for (const auto& [name, point] : saved.stops)
    stops.push_back({reader.point(point, "a stop of " + path), name});
  if (stops.empty())
    stops = study.stops(restore_options(saved.recipe, stop_options(), study, path, notes), &notes);
  return stops.size() > 1
             ? stops
             : std::vector<Stop>{{line.lines.front().front()}, {line.lines.back().back()}};
}

}  // namespace switchback
