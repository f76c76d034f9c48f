#include <CLI/CLI.hpp>

#include "common/process.h"

namespace switchback::app {
namespace {

Outcome run(int argc, char** argv, const Spelling& spelling, const Control& control) {
  CLI::App program("Plans routes across real terrain.", "switchback");
  Arguments arguments;
  for (const Command& command : commands()) {
    declare(*program.add_subcommand(command.name, command.help), command,
            "switchback " + command.name, spelling, arguments);
  }
  program.require_subcommand(0, 1)->footer(
      "Start with: switchback info DEM\nExit status: 0 done, 1 no route, 2 unusable input, 3 "
      "anything else.");
  if (!parse_arguments(program, argc, argv)) return {};
  if (program.get_subcommands().empty()) {
    console().message(program.help());
    throw OptionError("give a command");
  }
  const Command& command = command_named(program.get_subcommands().front()->get_name());
  Outcome outcome = run_command(command, open_study(arguments, command, spelling),
                                arguments.options.among(command.options), console(), control);
  if (!outcome.suggestion.entries().empty()) {
    std::string call = "switchback route";
    for (int i = 2; i < argc; ++i) call += " " + for_shell(argv[i]);
    console().result("\nTry:\n  " + call + as_words(outcome.suggestion) + "\n");
  }
  return outcome;
}

}  // namespace
}  // namespace switchback::app

int main(int argc, char** argv) {
  using namespace switchback;
  const Spelling spelling(app::as_flag);
  return app::run_program("switchback", spelling, [&](const Control& control) {
    return app::run(argc, argv, spelling, control);
  });
}
