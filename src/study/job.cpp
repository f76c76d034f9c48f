#include "study/job.h"

#include <fmt/format.h>

#include <filesystem>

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
  Job job{study, options, console, control, options.inputs(command.options)};
  job.inputs.insert(job.inputs.begin(), study.inputs().begin(), study.inputs().end());
  return study.resources().run([&] { return command.run(job); });
}

std::vector<OutputFile> Job::reserve(const std::vector<std::string>& paths) const {
  namespace fs = std::filesystem;
  std::error_code error;
  // Listing what the inputs refer to means opening them again, so it waits for a reason.
  const bool may_replace = std::ranges::any_of(paths, [&](const std::string& path) {
    return fs::exists(path, error) || fs::exists(fs::path(path).replace_extension(".prj"), error);
  });
  const std::vector<std::string> protected_files = may_replace ? files_behind(inputs) : inputs;
  const auto whole = [&](const std::string& path) {
    return fs::weakly_canonical(fs::absolute(path, error), error);
  };
  std::vector<OutputFile> files;
  for (const std::string& path : paths) {
    if (std::ranges::any_of(
            files, [&](const OutputFile& file) { return whole(file.path()) == whole(path); }))
      throw OptionError(fmt::format("{} is given twice as an output", path));
    files.emplace_back(path, protected_files);
  }
  return files;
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

std::string describe(const SearchSpace& space) {
  if (space.free_traveller()) return space.traveller().model.name() + ", any direction";
  return fmt::format("{}, {} neighbours", space.traveller().model.name(), space.moves().size());
}

}  // namespace switchback
