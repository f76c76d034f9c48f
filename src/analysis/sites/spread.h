#pragma once

#include <mutex>

#include "analysis/sites/way_tree.h"
#include "route/trails/approaches.h"
#include "switchback/analysis/surface.h"

namespace switchback {

/// A point or a region as one end of a search.
struct End {
  /// `direction` is from_seeds for travel from it.
  End(const SearchSpace& space, const Source& source, Direction direction);

  const Source* source;
  std::vector<Approach> by_trail;
  std::vector<Terminal> terminals;
};

/// The far ends of many searches in one direction. The sources must outlive it.
struct Destinations {
  Destinations(const SearchSpace& space, const std::vector<Source>& sources, Direction direction);

  /// Those on land, or those at sea: a stop on the sea opens it only for its own pairs.
  struct Group {
    SearchSpace space;
    std::vector<std::size_t> members{};
    std::unordered_map<TileIndex, std::vector<std::pair<std::size_t, Terminal>>, GridHash>
        by_tile{};
  };

  /// True if an end is shut in a pocket of up to so many tiles, which holds none of the `seeds`.
  /// Searches share what they find out.
  [[nodiscard]] bool is_shut_off(std::size_t end, const std::vector<Terminal>& seeds,
                                 std::int64_t most_tiles, const Control& control) const;

  Direction direction;
  std::vector<End> ends;
  std::vector<bool> is_at_sea;
  std::array<Group, 2> groups;

 private:
  struct Pocket {
    std::int64_t tiles_tried = 0;
    std::shared_ptr<const CostField> ground{};
  };
  mutable std::mutex mutex_;
  mutable std::unordered_map<std::size_t, Pocket> pockets_;
};

/// How far one search goes.
struct Reach {
  double max_cost = infinity;
  /// Only so many of the cheapest.
  std::size_t count = std::numeric_limits<std::size_t>::max();
  /// Only the destinations whose numbers it accepts.
  std::function<bool(std::size_t)> wants = [](std::size_t /*end*/) { return true; };
};

struct Reached {
  std::size_t end = 0;
  double cost = 0;
};

struct Trip {
  double cost = infinity;
  /// The cost without its penalties.
  double time = infinity;
  Plan plan{};
};

/// The ways between one source and the destinations in reach. Use it from one thread at a time.
class Spread {
 public:
  /// Ways may also start from any of the `company`, which is on land or at sea as the source is.
  /// Only arrivals() is then of use.
  Spread(const Destinations& destinations, const Source& source, const Reach& reach,
         const Control& control, std::span<const Source* const> company = {});
  ~Spread();

  /// In the order of the destinations. The other methods take only these.
  [[nodiscard]] const std::vector<Reached>& arrivals() const { return arrivals_; }
  /// In free directions a route is planned anew, has a cost of its own, and may fail.
  [[nodiscard]] Trip trip_to(Reached arrival, bool with_time, bool with_route);
  /// Counts the way to each arrival.
  void count(RouteCounts& counts);

 private:
  class Search;

  const Destinations* destinations_;
  std::array<std::unique_ptr<Search>, 2> searches_;
  std::vector<Reached> arrivals_;
};

/// Where they are, and their names.
std::vector<Stop> stops_at(std::span<const Source> sources);

/// The space with the sea open if one of the points is on it.
SearchSpace opened_by(const SearchSpace& space, std::span<const Source> sources);

/// A route that is planned anew is taken to cost at least this share of its estimate in the space.
double least_share_of_estimate(const SearchSpace& space);

}  // namespace switchback
