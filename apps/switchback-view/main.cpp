#include <CLI/CLI.hpp>

#include "common/process.h"
#include "switchback/view/viewer.h"

int main(int argc, char** argv) {
  using namespace switchback;
  const Command& command = view::command();
  const Spelling spelling(app::as_flag, command.options);
  return app::run_program("switchback-view", spelling, [&](const Control& control) {
    CLI::App program(command.help, "switchback-view");
    app::Arguments arguments;
    app::declare(program, command, program.get_name(), spelling, arguments);
    if (!app::parse_arguments(program, argc, argv)) return Outcome{};
    const Options options = arguments.options.among(command.options);
    // Before the study, which shuts the process off from the network: the display may be remote.
    view::Display display(options);
    return view::run_viewer(display, app::open_study(arguments, command, spelling), options,
                            app::console(), control);
  });
}
