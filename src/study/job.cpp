#include "study/job.h"

#include <fmt/format.h>

#include "text/strings.h"

namespace switchback {

const Command& command_named(std::string_view name) {
  const auto command = std::ranges::find(commands(), name, &Command::name);
  if (command == commands().end())
    throw OptionError(fmt::format("there is no command {}", excerpt(name)));
  return *command;
}

Outcome run_command(const Command& command, const Study& study, const Options& options,
                    const Console& console, const Control& control) {
  options.check(command.options);
  const Job job{command, study, options, console, control};
  return study.resources().run([&] { return command.run(job); });
}

std::vector<std::string> Job::inputs() const {
  std::vector<std::string> paths = study.inputs();
  paths.append_range(options.inputs(command.options));
  return paths;
}

std::vector<OutputFile> Job::reserve(const std::vector<std::string>& paths) const {
  return reserve_outputs(study, paths, options.inputs(command.options),
                         recipe_of(study, command, options));
}

std::vector<OutputFile> Job::reserve_with(std::string_view other, Content kind) const {
  std::vector<std::string> paths = options.all("output");
  const std::optional<std::string> last = options.text(other);
  if (last) paths.push_back(*last);
  std::vector<OutputFile> files = reserve(paths);
  if (last) check_format(files.back(), study.georeference(), {kind});
  return files;
}

std::vector<Content> Job::kinds_of(std::span<const OutputFile> files,
                                   std::initializer_list<Content> kinds) const {
  std::vector<Content> held;
  held.reserve(files.size());
  for (const OutputFile& file : files)
    held.push_back(check_format(file, study.georeference(), kinds));
  return held;
}

void Job::commit(std::vector<OutputFile>& files) const {
  control.check();
  for (OutputFile& file : files) {
    file.commit();
    console.message(fmt::format("Wrote {}\n", file.path()));
  }
}

void Job::say_notes(const std::vector<std::string>& notes) const {
  constexpr std::size_t most_shown = 20;
  for (std::size_t i = 0; i < std::min(notes.size(), most_shown); ++i)
    console.message(fmt::format("Note: {}.\n", notes[i]));
  if (notes.size() > most_shown)
    console.message(fmt::format("And {} more notes.\n", notes.size() - most_shown));
}

}  // namespace switchback
