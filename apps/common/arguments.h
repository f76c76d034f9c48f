#pragma once

#include <string>
#include <vector>

#include "switchback/study/commands.h"

namespace CLI {
class App;
}

namespace switchback::app {

/// A command line as it was typed: the study's options and the command's own, together.
struct Arguments {
  std::vector<std::string> dem;
  Options options;
};

/// "--max-grade" for max_grade.
std::string as_flag(const std::string& name);
/// The options as words for a shell, each after a space.
std::string as_words(const Options& options);

/// Declares the DEM, the command's options and a study's. `call` is how the command is typed.
void declare(CLI::App& parser, const Command& command, const std::string& call,
             const Spelling& spelling, Arguments& arguments);

/// Returns false if it printed the help or the version. Throws OptionError for wrong usage.
bool parse_arguments(CLI::App& program, int argc, char** argv);

}  // namespace switchback::app
