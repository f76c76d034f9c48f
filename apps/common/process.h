#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "switchback/base/control.h"
#include "switchback/export/output_file.h"

namespace switchback::app {

enum ExitStatus : int { done = 0, no_route = 1, bad_input = 2, failed = 3 };

/// Runs a program's body with Ctrl-C and a progress bar wired to the Control that it is given.
/// Turns an exception into a message and an exit status.
int run_program(std::string_view name, const std::function<int(const Control&)>& body);

/// To standard output. Throws ResourceError if that fails.
void print_result(std::string_view text);
/// To standard error, in place of any progress bar.
void print_message(std::string_view text);
void print_notes(const std::vector<std::string>& notes);

/// Puts the files in place, once all are written, and names them.
void commit(std::vector<OutputFile>& files, const Control& control);

}  // namespace switchback::app
