#pragma once

#include <functional>
#include <string_view>

#include "common/arguments.h"

namespace switchback::app {

/// Runs a program's body with Ctrl-C and a progress bar wired to the Control that it is given.
/// Turns its outcome, or an exception, into a message and an exit status.
int run_program(std::string_view name, const Spelling& spelling,
                const std::function<Outcome(const Control&)>& body);

/// Standard output, which throws ResourceError if it fails, and standard error.
const Console& console();

/// Gives the process over to one study, and opens that. Unless the arguments allow the network or
/// name a URL, the process is shut off from it.
Study open_study(const Arguments& arguments, const Command& command, const Spelling& spelling);

}  // namespace switchback::app
