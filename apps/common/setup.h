#pragma once

#include <functional>

#include "common/arguments.h"
#include "switchback/switchback.h"

namespace switchback::app {

/// What the shared options describe, opened and checked.
struct Setup {
  Dem dem;
  /// With the rules and layers.
  Terrain terrain;
  RouteOptions options;
  std::shared_ptr<const PlaceReader> places;
  std::vector<std::string> notes;
  /// Every path that the user gave to read.
  std::vector<std::string> inputs;

  [[nodiscard]] const Georeference& georeference() const { return *dem.georeference; }

  /// The stops of --points, or of --from, --via and --to, whichever were given.
  [[nodiscard]] std::vector<Stop> stops(const StopArguments& arguments) const;
  /// Each line of a file, priced.
  [[nodiscard]] std::vector<Plan> measure_tracks(const std::string& path) const;
  /// Reserves the output files, so that a problem with one shows before any search.
  [[nodiscard]] std::vector<OutputFile> reserve(const std::vector<std::string>& paths) const;
};

/// Applies the limits on threads, memory and the network, opens everything and calls `work`.
/// `other_inputs` are the command's own files.
int with_setup(const SharedArguments& arguments, const std::vector<Text>& other_inputs,
               const std::function<int(Setup&)>& work);

/// Throws InputError, naming `option`, unless the text is a whole number in the range.
int parse_count(const std::string& text, std::string_view option, int least, int most);
/// The position of the text among `choices`, in any letter case. Throws InputError if it is not
/// there.
std::size_t parse_choice(const std::string& text, std::string_view option,
                         const std::vector<std::string>& choices);

}  // namespace switchback::app
