#include "common/arguments.h"

#include <CLI/CLI.hpp>

#include "common/process.h"

namespace switchback::app {
namespace {

void declare_option(CLI::App& parser, const OptionInfo& row, const std::string& group,
                    const Spelling& spelling, Options& options) {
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
  option->group(group);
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
  OptionTable table = command.options;
  table.append_range(study_options());
  // Help lists the groups as they first come, and hides an option that has none.
  for (const std::string& name : command.usual)
    declare_option(parser, *std::ranges::find(table, name, &OptionInfo::name), "Most used",
                   spelling, arguments.options);
  for (const OptionInfo& row : table) {
    const std::string group = std::ranges::contains(command.refused, row.name) ? ""
                              : row.group.empty() ? "More for this command"
                                                  : row.group;
    if (!std::ranges::contains(command.usual, row.name))
      declare_option(parser, row, group, spelling, arguments.options);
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
