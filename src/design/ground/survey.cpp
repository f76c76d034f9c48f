#include "design/ground/survey.h"

#include "switchback/cost/leg.h"

namespace switchback {
namespace {

/// Some stations in a row, and a circle round their sections.
struct Batch {
  std::span<const Station> stations;
  double radius_m = 0;
  /// All that the line has turned, either way, before and after it.
  double turned_before = 0;
  double turned_after = 0;

  [[nodiscard]] PlanePoint centre() const { return stations[stations.size() / 2].at; }
};

double widest_of(const Station& station) {
  return std::max(station.left.offset_m, station.right.offset_m);
}

std::vector<Batch> batches_of(std::span<const Station> stations) {
  constexpr std::size_t count = 12;
  std::vector<Batch> batches;
  double turned = 0;
  for (std::size_t first = 0; first < stations.size(); first += count) {
    Batch batch{stations.subspan(first, std::min(count, stations.size() - first)), 0, turned};
    for (const Station& one : batch.stations) {
      batch.radius_m = std::max(batch.radius_m, length(one.at - batch.centre()) + widest_of(one));
      if (&one != stations.data())
        turned += std::abs(std::remainder(one.heading - (&one)[-1].heading, 2 * std::numbers::pi));
    }
    batch.turned_after = turned;
    batches.push_back(batch);
  }
  return batches;
}

/// Calls `visit(station_m, depth_m)` at `to`, and before it on each row and column of centres,
/// where the ground has a corner.
template <class Visit>
void for_each_depth(Site& site, const Station& from, const Station& to, const Visit& visit) {
  const GridPoint start = site.plane().to_grid(from.at);
  const GridPoint end = site.plane().to_grid(to.at);
  for_each_piece(start, end, [&](const Piece& piece) {
    if (!piece.ends_at_cut) return true;
    const double share = grid_length(piece.to - start) / grid_length(end - start);
    visit(std::lerp(from.station_m, to.station_m, share),
          site.height(from.at + (to.at - from.at) * share) -
              std::lerp(from.height_m, to.height_m, share));
    return true;
  });
  visit(to.station_m, to.ground_m - to.height_m);
}

/// The first station at which a run has gone on too long without a reversal or a rest.
std::optional<double> overlong_run(const Standard& standard, std::span<const Station> stations) {
  const double step = stations[1].station_m;
  const std::vector<GradeLength>& rows = standard.grade_lengths;
  std::vector<double> steep_m(rows.size());
  double one_way_m = 0;
  double rest_m = 0;
  for (std::size_t i = 1; i < stations.size(); ++i) {
    const double grade = stations[i].grade;
    one_way_m = grade * stations[i - 1].grade < 0 ? 0 : one_way_m + step;
    if (one_way_m > standard.reversal_spacing_m) return stations[i].station_m;
    rest_m += step;
    for (std::size_t k = 0; k < rows.size(); ++k) {
      if (std::abs(grade) <= rows[k].above) continue;
      rest_m = 0;
      steep_m[k] += step;
      if (steep_m[k] > rows[k].max_length_m) return stations[i].station_m;
    }
    if (rest_m > standard.landing_length_m - step) std::ranges::fill(steep_m, 0);
  }
  return std::nullopt;
}

}  // namespace

Station station_at(Site& site, const Rules& rules, const Alignment& alignment, double station_m) {
  const Element& element = alignment.element_at(station_m);
  const double along = station_m - element.station_m;
  const Knot knot = knot_at(alignment.profile, station_m);
  Station station{station_m,
                  element.point_after(along),
                  element.heading_after(along),
                  element.curvature,
                  knot.height_m,
                  knot.grade};
  cut_section(site, rules, station);
  return station;
}

std::vector<Station> survey(Site& site, const Rules& rules, const Alignment& alignment,
                            double spacing_m) {
  const Standard& standard = rules.standard;
  const int count = std::max(2, static_cast<int>(std::ceil(alignment.length_m() / spacing_m)));
  const double step = alignment.length_m() / count;
  std::vector<Station> stations;
  stations.reserve(count + 1);
  auto element = alignment.elements.begin();
  auto knot = alignment.profile.begin() + 1;
  double last_rate = 0;
  for (int i = 0; i <= count; ++i) {
    Station station = station_at(site, rules, alignment, i * step);
    const double rate =
        site.friction(station.at) * (standard.cost_per_m + earthwork_cost(standard, station));
    if (i > 0) {
      const Station& last = stations.back();
      station.cut_m3 = last.cut_m3 + step * (last.cut_m2 + station.cut_m2) / 2;
      station.fill_m3 = last.fill_m3 + step * (last.fill_m2 + station.fill_m2) / 2;
      station.cost = last.cost + step * (last_rate + rate) / 2;
    }
    const double reached = i == count ? infinity : station.station_m;
    for (; element != alignment.elements.end() && element->station_m < reached; ++element) {
      station.cost += (element->is_arc() ? standard.cost_per_curve : 0) +
                      standard.cost_per_turn_deg * std::abs(element->turn()) * degrees_per_radian;
    }
    for (; knot != alignment.profile.end() && knot->station_m < reached; ++knot)
      station.cost +=
          standard.cost_per_grade_change_pct * 100 * std::abs(knot->grade - knot[-1].grade);
    last_rate = rate;
    stations.push_back(station);
  }
  return stations;
}

std::vector<Neighbours> find_neighbours(std::span<const Station> stations, double within_m) {
  // The way round must be longer than this share of the way across, as it is round a half circle.
  constexpr double doubling_back = 1.5;
  constexpr double least_turn = 1.6;
  const std::vector<Batch> batches = batches_of(stations);
  const double widest = std::ranges::max(batches, {}, &Batch::radius_m).radius_m;
  Lattice<std::vector<const Batch*>> near(stations[0].at, 2 * widest + within_m);
  for (const Batch& batch : batches) near[near.node_near(batch.centre())].push_back(&batch);

  std::vector<Neighbours> found;
  for (const Batch& own : batches) {
    std::vector<const Station*> others;
    for_each_cell(window_of(near.node_near(own.centre())).grown(1), [&](Cell node) {
      for (const Batch* other : near[node]) {
        const double turned = std::max(own.turned_after - other->turned_before,
                                       other->turned_after - own.turned_before);
        if (turned < least_turn ||
            length(own.centre() - other->centre()) > own.radius_m + other->radius_m + within_m)
          continue;
        for (const Station& station : other->stations) others.push_back(&station);
      }
    });
    for (const Station& station : own.stations) {
      Neighbours nearest{&station, nullptr, within_m};
      for (const Station* other : others) {
        const double apart = length(other->at - station.at);
        if (doubling_back * apart >= std::abs(other->station_m - station.station_m) ||
            apart - widest_of(station) - widest_of(*other) > nearest.gap_m)
          continue;
        const double gap = apart - station.catch_towards(other->at).offset_m -
                           other->catch_towards(station.at).offset_m;
        if (gap < nearest.gap_m) nearest = {&station, other, gap};
      }
      if (nearest.other != nullptr) found.push_back(nearest);
    }
  }
  return found;
}

std::vector<Breach> find_breaches(Site& site, const Rules& rules, const Alignment& alignment,
                                  std::span<const Station> stations, DrawnLine* drawn) {
  const Standard& standard = rules.standard;
  std::vector<Breach> breaches;
  const auto check = [&](Limit limit, double station_m, double excess) {
    if (!(excess <= 1e-9)) breaches.push_back({limit, station_m, excess});
  };
  const auto check_grade = [&](const Knot& at, const Element& element) {
    double limit = at.grade > 0 ? standard.max_climb : standard.max_descent;
    if (element.radius_m() <= standard.hairpin_radius_m * 1.01)
      limit = std::min(limit, standard.hairpin_grade);
    check(Limit::grade, at.station_m, std::abs(at.grade) - limit);
  };
  for (const Element& element : alignment.elements) {
    const double turn = std::abs(element.turn());
    check(Limit::radius, element.station_m + element.length_m / 2,
          (standard.min_radius_m * turn - element.length_m) / 2);
    for (const double along : {0.0, element.length_m})
      check_grade(knot_at(alignment.profile, element.station_m + along), element);
  }
  for (const Knot* knot = alignment.profile.data() + 1; knot <= &alignment.profile.back(); ++knot) {
    check_grade(*knot, alignment.element_at(knot->station_m));
    const double run = knot->station_m - knot[-1].station_m;
    check(Limit::vertical_curve, knot->station_m - run / 2,
          100 * standard.vertical_curve_k * std::abs(knot->grade - knot[-1].grade) - run);
  }

  const double clearance = std::hypot(rules.half_width_m, rules.station_spacing_m / 2);
  for (std::size_t i = 0; i < stations.size(); ++i) {
    const Station& station = stations[i];
    const Station& last = stations[std::max<std::size_t>(i, 1) - 1];
    const double at = station.station_m;
    for_each_depth(site, last, station, [&](double station_m, double depth) {
      check(Limit::cut, station_m, depth - 0.995 * standard.max_cut_m);
      check(Limit::fill, station_m, -depth - 0.995 * standard.max_fill_m);
    });
    if (rules.has_half_rule()) {
      const double hillside = site.hillside(station.at, rules.hillside_base_m).value;
      check(Limit::half_rule, at, std::abs(station.grade) - rules.steepest_on(hillside));
    }
    check(Limit::barrier, at, clearance - site.clearance(station.at, clearance).value);
    if (drawn != nullptr)
      check(Limit::track, at,
            std::min(drawn->nearest(station.at).away_m / drawn->offset_m() - 1, 1.0) *
                drawn->offset_m());
  }
  if (const auto station_m = overlong_run(standard, stations))
    check(Limit::grade, *station_m, 1e-4);
  for (const Neighbours& pair : find_neighbours(stations, 0))
    check(Limit::other_leg, pair.station->station_m, -pair.gap_m / 2);
  return breaches;
}

}  // namespace switchback
