#pragma once

#include "common/setup.h"

namespace switchback::app {

/// The options of all commands, as typed. Each command declares only its own.
struct Arguments {
  SharedArguments shared;
  StopArguments stops;
  std::vector<std::string> outputs;
  Text pairs, to_nearest, alternatives, track;
  std::vector<std::string> sources;
  bool reverse = false;
  Text max_cost, nearest, isochrones, within_pct, to_points, routes;
  /// The command line after the command's name.
  std::vector<std::string> words;
};

// Each returns the exit status.
int run_route(const Arguments& arguments, const Setup& setup, const Control& control);
int run_measure(const Arguments& arguments, const Setup& setup, const Control& control);
int run_surface(const Arguments& arguments, const Setup& setup, const Control& control);
int run_corridor(const Arguments& arguments, const Setup& setup, const Control& control);
int run_matrix(const Arguments& arguments, const Setup& setup, const Control& control);
int run_info(const Arguments& arguments, const Setup& setup, const Control& control);

}  // namespace switchback::app
