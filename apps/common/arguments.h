#pragma once

#include <optional>
#include <string>
#include <vector>

#include "switchback/layers/layers.h"

namespace CLI {
class App;
}

namespace switchback::app {

/// An option's text, if it was given.
using Text = std::optional<std::string>;

/// The options that describe the terrain and the traveller, as typed. Every command takes them.
struct SharedArguments {
  std::vector<std::string> dems;
  Text model, speed, critical_grade, neighbors, cut_corners, search, snap;
  Text max_grade, max_climb, max_descent, max_slope, min_elevation, max_elevation;
  bool allow_sea = false;
  bool avoid_level = false;
  LayerFiles layers;
  Text clearance, off_trail;
  Text crs, dem_crs, z_unit, threads, memory;
  bool allow_network = false;
};

/// The stops of a route, as typed.
struct StopArguments {
  Text from, to, points;
  std::vector<std::string> vias;
  bool round_trip = false;
};

void add_shared_options(CLI::App& command, SharedArguments& arguments);
void add_stop_options(CLI::App& command, StopArguments& arguments);

/// Options that take one value, once or any number of times.
void add_option(CLI::App& command, const std::string& names, const std::string& value, Text& text,
                const std::string& help, const std::string& group = "Options");
void add_option(CLI::App& command, const std::string& names, const std::string& value,
                std::vector<std::string>& texts, const std::string& help,
                const std::string& group = "Options");

/// Returns false if it printed the help or the version. Throws InputError for wrong usage.
bool parse_arguments(CLI::App& program, int argc, char** argv);

}  // namespace switchback::app
