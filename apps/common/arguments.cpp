#include "common/arguments.h"

#include <CLI/CLI.hpp>

#include "common/process.h"

namespace switchback::app {
namespace {

void declare_option(CLI::App& parser, const OptionInfo& row, const Spelling& spelling,
                    Options& options) {
  const std::string names = (row.name == "output" ? "-o," : "") + long_flag(row.name);
  const std::string help =
      spelling(row.help) + (row.fallback.empty() ? "" : " [" + row.fallback + "]");
  CLI::Option* option = nullptr;
  if (row.kind == OptionKind::flag) {
    option =
        parser.add_flag_callback(names, [&options, name = row.name] { options.add(name); }, help);
  } else {
    const auto store = [&options, name = row.name](const std::string& text) {
      options.add(name, text);
    };
    option = parser.add_option_function<std::string>(names, store, help)
                 ->type_name(row.value_name)
                 ->trigger_on_parse();  // Their order counts.
  }
  if (!row.group.empty()) option->group(row.group);
}

}  // namespace

std::string as_flag(const std::string& name) { return name == "output" ? "-o" : long_flag(name); }

std::string as_words(const Options& options) {
  std::string words;
  for (const auto& [name, value] : options.entries())
    words += " " + as_flag(name) + " " + for_shell(value);
  return words;
}

void declare(CLI::App& parser, const Command& command, const std::string& call,
             const Spelling& spelling, Arguments& arguments) {
  parser
      .add_option(
          "DEM", arguments.dem,
          "Elevation files, read as one mosaic; or a Moving AI .map. With --cost it is optional.")
      ->type_name("");
  for (const OptionTable* table : {&command.options, &study_options()}) {
    for (const OptionInfo& row : *table) declare_option(parser, row, spelling, arguments.options);
  }
  parser.footer("Example, on the sample DEM:\n  " + call + " jacksboro.tif" +
                as_words(command.example));
}

bool parse_arguments(CLI::App& program, int argc, char** argv) {
  program.set_version_flag("--version", program.get_name() + " " SWITCHBACK_VERSION);
  try {
    program.parse(argc, argv);
    return true;
  } catch (const CLI::Success& asked) {
    std::ostringstream text;
    program.exit(asked, text);
    console().result(text.str());
    return false;
  } catch (const CLI::ArgumentMismatch& error) {
    const std::string text = error.what();
    throw OptionError(text.substr(0, text.find(':')) + " needs a value");
  } catch (const CLI::ParseError& error) {
    const auto commands = program.get_subcommands();
    const std::string command =
        program.get_name() + (commands.empty() ? "" : " " + commands[0]->get_name());
    throw OptionError(std::string(error.what()) + "; see '" + command + " --help'");
  }
}

}  // namespace switchback::app
