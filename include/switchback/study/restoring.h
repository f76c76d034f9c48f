#pragma once

// From what a saved file records back to a study and its stops. A file that a record names is
// looked for among the study's inputs, beside the saved file at `path`, and in the current folder.

#include "switchback/places/saved_routes.h"
#include "switchback/study/study.h"

namespace switchback {

/// The recipe's options that are in `table`. One whose file is not found is left out, with a note.
Options restore_options(const Recipe& recipe, const OptionTable& table, const Study& study,
                        const std::string& path, std::vector<std::string>& notes);

/// The study with the recipe's options in place of its own, except for those in `kept`, and those
/// that decide no result.
Study restore_study(const Recipe& recipe, const Study& study, const Options& kept,
                    const std::string& path, std::vector<std::string>& notes);

/// `line` is the route as it was saved.
std::vector<Stop> restore_stops(const SavedRoute& saved, const Track& line, const Study& study,
                                const std::string& path, std::vector<std::string>& notes);

}  // namespace switchback
