#pragma once

#include "switchback/io/writers.h"
#include "switchback/study/commands.h"
#include "switchback/study/saving.h"

namespace switchback {

/// One run of a command.
struct Job {
  const Command& command;
  const Study& study;
  const Options& options;
  const Console& console;
  const Control& control;

  /// Every path that the study and the command were given to read.
  [[nodiscard]] std::vector<std::string> inputs() const;
  /// Throws InputError for a path that is given twice, cannot be written or is an input.
  [[nodiscard]] std::vector<OutputFile> reserve(const std::vector<std::string>& paths) const;
  /// The outputs, and then the file of the option `other` if that was given, which holds `kind`.
  [[nodiscard]] std::vector<OutputFile> reserve_with(std::string_view other, Content kind) const;
  /// For each file, the first of the kinds that it can hold. Throws InputError if there is none.
  [[nodiscard]] std::vector<Content> kinds_of(std::span<const OutputFile> files,
                                              std::initializer_list<Content> kinds) const;
  /// Puts the files in place, once all are written, and names them.
  void commit(std::vector<OutputFile>& files) const;
  void say_notes(const std::vector<std::string>& notes) const;
};

Outcome run_route(const Job& job);
Outcome run_measure(const Job& job);
Outcome run_info(const Job& job);
Outcome run_surface(const Job& job);
Outcome run_corridor(const Job& job);
Outcome run_matrix(const Job& job);
Outcome run_network(const Job& job);
Outcome run_design(const Job& job);

}  // namespace switchback
