#pragma once

#include <memory>
#include <string>
#include <vector>

#include "switchback/base/resources.h"
#include "switchback/dem/dem.h"
#include "switchback/gis/areas.h"
#include "switchback/layers/overlays.h"
#include "switchback/places/places.h"
#include "switchback/study/options.h"
#include "switchback/study/results.h"

namespace switchback {

/// All that a study is built from. It is only text, so it can be stored or sent.
struct StudySpec {
  /// As for open_dem(). With `cost` it may be empty.
  std::vector<std::string> dem;
  /// Any of study_options().
  Options options{};
};

/// One terrain and one traveller, and the questions that can be asked of them: the door that every
/// front end uses. Cheap to copy and safe to share between threads. Its threads and its memory
/// budget are its own, and its copies'.
///
/// A method with a command's name takes the options of that command in commands(), and writes no
/// file. Notes and reasons in results follow the study's Spelling; messages of errors do not.
class Study {
 public:
  explicit Study(const StudySpec& spec, Spelling spelling = {});
  /// On heights that are open already, or in memory.
  explicit Study(const Dem& dem, const Options& options = {}, Spelling spelling = {});

  [[nodiscard]] RouteResult route(const Options& options, const Control& control = {}) const;
  [[nodiscard]] RouteResult measure(const Options& options, const Control& control = {}) const;
  [[nodiscard]] SurfaceResult surface(const Options& options, const Control& control = {}) const;
  [[nodiscard]] CorridorResult corridor(const Options& options, const Control& control = {}) const;
  [[nodiscard]] MatrixResult matrix(const Options& options, const Control& control = {}) const;
  [[nodiscard]] NetworkResult network(const Options& options, const NetworkParts& parts = {},
                                      const Control& control = {}) const;
  [[nodiscard]] DesignResult design(const Options& options, const Control& control = {}) const;
  [[nodiscard]] DemInfo info(const Control& control = {}) const;

  /// route() with `pairs`, for more of them than memory holds: `take` gets the plans in order, some
  /// at a time.
  using TakePlans = std::function<void(RouteResult&& some, bool is_last)>;
  void route_pairs(const Options& options, const TakePlans& take,
                   const Control& control = {}) const;

  /// The stops that stop_options() give. Where one is a file, it is the place on that file's
  /// features that makes the journey cheapest.
  [[nodiscard]] std::vector<Stop> stops(const Options& options, PlaceReader::Notes* notes = nullptr,
                                        const Control& control = {}) const;
  /// The graph that its analyses search, on a terrain of the same DEM.
  [[nodiscard]] SearchSpace space_on(const Terrain& terrain) const;
  /// What the options of network() ask for.
  [[nodiscard]] NetworkOptions network_options(const Options& options) const;
  /// route(), surface() and design(), for places that are on the grid already.
  [[nodiscard]] Plan plan(std::vector<Stop> stops, const Control& control = {}) const;
  [[nodiscard]] SurfaceResult spread(std::vector<Source> sources, const SurfaceOptions& options,
                                     const Control& control = {}) const;
  /// The traveller's grade limits count, and the rest of the traveller does not.
  [[nodiscard]] DesignResult design_through(const std::vector<Stop>& given, const Options& options,
                                            const Control& control = {}) const;

  [[nodiscard]] std::vector<CostArea> isochrones(const SurfaceResult& surface,
                                                 const Control& control = {}) const;
  /// For each cell, the number of the cheapest source, counting from 1.
  [[nodiscard]] std::unique_ptr<CellValues> nearest_source(const SurfaceResult& surface,
                                                           const Control& control = {}) const;

  /// The ground, and the people and ground in each band, that each source is cheapest for.
  /// `nearest` is the surface's nearest_source().
  [[nodiscard]] std::vector<CostArea> catchments(const SurfaceResult& surface,
                                                 const CellValues& nearest,
                                                 const Control& control = {}) const;
  [[nodiscard]] CoverageTable coverage(const SurfaceResult& surface, const CellValues& nearest,
                                       const Control& control = {}) const;

  /// Variations share what was read. The terrain must be of the same DEM.
  [[nodiscard]] Study with(Terrain terrain) const;
  [[nodiscard]] Study with(const RouteOptions& options) const;
  /// With these in place of all its options. It reads again only the files that they concern.
  [[nodiscard]] Study with_options(const Options& options) const;

  /// It has no paths if the DEM was open already.
  [[nodiscard]] const StudySpec& spec() const { return spec_; }
  [[nodiscard]] const Dem& dem() const { return dem_; }
  [[nodiscard]] const Georeference& georeference() const { return *dem_.georeference; }
  /// With the rules and layers.
  [[nodiscard]] const Terrain& terrain() const { return terrain_; }
  [[nodiscard]] const RouteOptions& options() const { return options_; }
  /// For maps. Empty without the option.
  [[nodiscard]] const Imagery& imagery() const { return imagery_; }
  [[nodiscard]] const PlaceReader& places() const { return *places_; }
  [[nodiscard]] const Resources& resources() const { return resources_; }
  /// What the user should know about how the files were read.
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }
  /// Every path that the spec gave to read.
  [[nodiscard]] const std::vector<std::string>& inputs() const { return inputs_; }
  [[nodiscard]] const Spelling& spelling() const { return spelling_; }
  [[nodiscard]] std::string spell(std::string_view text) const { return spelling_(text); }

 private:
  friend class SurfaceInBlocks;

  Study(Resources resources, const std::function<Dem()>& open, const Options& options,
        Spelling spelling);

  void set_dem_paths(const std::vector<std::string>& paths);
  [[nodiscard]] Planner planner_for(const Options& options) const;
  /// Of one value of an option: a point, or a file. A `start_cost` among the options applies if
  /// `is_start`.
  [[nodiscard]] std::vector<Source> sources_in(const std::string& text, const std::string& option,
                                               const Options& options, bool is_start,
                                               std::vector<std::string>& notes) const;
  /// The points of a file in order, or else its regions.
  [[nodiscard]] std::vector<Source> points_in(const std::string& option, const Options& options,
                                              bool is_start, std::vector<std::string>& notes) const;
  /// Appends those, and what messages call them. One with no name takes its number.
  void add_sites(const std::string& option, const Options& options, std::vector<Source>& sites,
                 std::vector<std::string>& roles, std::vector<std::string>& notes) const;
  [[nodiscard]] double max_cost_in(const Options& options) const;
  [[nodiscard]] SurfaceOptions surface_options(const Options& options) const;
  [[nodiscard]] static JobShare share_in(const Options& options);
  void note_ground_below_sea(const Terrain& searched, std::vector<std::string>& notes) const;
  /// Those of every `from`.
  [[nodiscard]] std::vector<Source> all_sources(const Options& options,
                                                std::vector<std::string>& notes) const;
  [[nodiscard]] SearchSpace space_for_sources(std::vector<Source>& sources,
                                              std::vector<std::string>& notes) const;
  /// Checks the points among them as a route's stops are, and gives the graph that they make of the
  /// terrain. `role` names one by its position.
  [[nodiscard]] SearchSpace space_for(std::vector<Source>& sources,
                                      const std::function<std::string(std::size_t)>& role,
                                      std::vector<std::string>& notes) const;
  /// What each stop of stop_options() may be, in order.
  [[nodiscard]] std::vector<std::vector<Source>> stop_choices(
      const Options& options, std::vector<std::string>& notes) const;
  static void check_start_cost(const Options& options);

  /// Moves the points among them onto open ground, and gives the graph for choosing between them.
  [[nodiscard]] SearchSpace place_choices(std::vector<std::vector<Source>>& choices,
                                          std::vector<std::string>& notes) const;
  void reorder(std::vector<std::vector<Source>>& choices, const Options& options,
               std::vector<std::string>& notes, const Control& control) const;
  [[nodiscard]] std::vector<Stop> choose_among(std::vector<std::vector<Source>> choices,
                                               std::vector<std::string>& notes,
                                               const Control& control) const;
  void respell(std::vector<std::string>& notes) const;
  void respell(Plan& plan) const;

  Resources resources_;
  Spelling spelling_;
  Dem dem_;
  Terrain terrain_;
  RouteOptions options_;
  StudySpec spec_;
  bool names_neighbors_;
  std::shared_ptr<const PlaceReader> places_;
  Imagery imagery_;
  std::vector<std::string> notes_;
  std::vector<std::string> inputs_;
};

}  // namespace switchback
