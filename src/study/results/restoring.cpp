#include "switchback/study/restoring.h"

#include <fmt/format.h>

#include <filesystem>
#include <ranges>

#include "gis/gdal_support.h"
#include "switchback/study/commands.h"
#include "text/strings.h"

namespace switchback {
namespace {

/// Only the last part of a name counts, so a file cannot lead to another folder or to the network.
/// Where `namesakes` came before it, it can only be a further input of that name.
std::optional<std::string> locate(const std::string& recorded, std::size_t namesakes,
                                  const Study& study, const std::string& beside) {
  const auto [name, filter] = split_filter(public_name(recorded));
  std::vector<std::string> places = study.inputs();
  std::erase_if(places, [&](const std::string& input) { return public_name(input) != name; });
  if (namesakes == 0)
    places.insert(places.end(),
                  {std::filesystem::path(beside).replace_filename(name), "./" + name});
  for (const std::string& place : places | std::views::drop(namesakes)) {
    if (std::error_code error; std::filesystem::exists(split_layer_name(place).first, error))
      return filter.empty() ? place : fmt::format("{}{}{}", place, filter_mark, filter);
  }
  return std::nullopt;
}

bool is_built_in(const std::string& option, const std::string& value) {
  return (option == "model" || option == "classes" || option == "standard") &&
         value.find_first_of("./:") == std::string::npos;
}

/// These go with the layer before them.
bool describes_layer(const Options::Entry& option) {
  return option.first == "classes" || option.first == "factor";
}

}  // namespace

Options restore_options(const Recipe& recipe, const OptionTable& table, const Study& study,
                        const std::string& path, std::vector<std::string>& notes) {
  Options options;
  for (auto first = recipe.options.begin(), end = first; first != recipe.options.end();
       first = end) {
    end = std::find_if_not(first + 1, recipe.options.end(), describes_layer);
    std::vector<Options::Entry> found;
    for (auto option = first; option != end; ++option) {
      const auto& [name, value] = *option;
      const auto row = std::ranges::find(table, name, &OptionInfo::name);
      if (row == table.end() || row->kind == OptionKind::output) break;
      const bool is_file =
          row->kind == OptionKind::input && !parse_point(value) && !is_built_in(name, value);
      const auto namesakes = option == first && row->repeats && name != "via"
                                 ? std::count(recipe.options.begin(), first, *first)
                                 : 0;
      if (const auto place = is_file ? locate(value, namesakes, study, path) : value) {
        found.emplace_back(name, *place);
      } else {
        notes.push_back(study.spell(fmt::format("{} was made with `{}` {}, which is not beside it",
                                                path, name, excerpt(value))));
      }
    }
    if (std::ssize(found) < end - first) continue;
    for (const auto& [name, value] : found) options.add(name, value);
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
  std::string owner;
  for (const auto& option : recipe.options) {
    if (!describes_layer(option)) owner = option.first;
    if (!kept.has(owner)) rest.options.push_back(option);
  }
  Options options = restore_options(rest, table, study, path, notes);
  for (const auto& [name, value] : spec.options.entries()) {
    if (std::ranges::contains(own, name) || kept.has(name)) options.add(name, value);
  }
  for (const auto& [option, needed] : dependent_options) {
    if (!options.has(needed)) options.set(option, {});
  }
  if (!options.has("cost") &&
      std::ranges::contains(recipe.options, "cost", &Options::Entry::first)) {
    options.set("cost_unit", {});
    if (options.text("model") == "cost") options.set("model", {});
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
  if (!stops.empty()) return stops;
  const Options options = restore_options(saved.recipe, stop_options(), study, path, notes);
  const bool has_start = options.has("from") || options.has("points");
  stops =
      has_start ? study.stops(options, &notes) : std::vector<Stop>{{line.lines.front().front()}};
  // The goal may have been the nearest of a file's features, or be in a file that is lost.
  const GridPoint end = line.lines.back().back();
  if (stops.size() < 2 ||
      (!options.has("to") && !options.has("points") && grid_length(stops.back().point - end) > 1))
    stops.push_back({end});
  return stops;
}

}  // namespace switchback
