#pragma once

// A study's methods as commands, which also write their outputs and say what they found.

#include <functional>
#include <string>
#include <vector>

#include "switchback/export/output_file.h"
#include "switchback/study/study.h"

namespace switchback {

/// Where a command's text goes.
struct Console {
  /// The result itself, where no output was named.
  std::function<void(std::string_view)> result;
  /// Summaries and notes, in whole lines.
  std::function<void(std::string_view)> message;
};

struct Outcome {
  /// False if a route that was asked for does not exist.
  bool is_complete = true;
  /// Why, unless the results say so.
  std::string failure{};
  /// Options of `route` that would work, from `info`.
  Options suggestion{};
};

struct Job;

struct Command {
  std::string name;
  std::string help;
  /// Its own, beside study_options().
  OptionTable options;
  /// Options that work on the sample DEM.
  Options example;
  std::function<Outcome(const Job&)> run{};
  /// The few options, its own or a study's, that most people need.
  std::vector<std::string> usual{};
  /// A study's options that it refuses.
  std::vector<std::string> refused{};
};

const std::vector<Command>& commands();
/// Throws OptionError if there is none.
const Command& command_named(std::string_view name);

/// Outputs are checked before any search, and appear together or not at all.
Outcome run_command(const Command& command, const Study& study, const Options& options,
                    const Console& console, const Control& control = {});

}  // namespace switchback
