#include "design/bend.h"

#include "design/breaks.h"

namespace switchback {
namespace {

/// Where two grades meet, and half the length of the curve between them.
struct Crest {
  double station_m = 0;
  double height_m = 0;
  double half_m = 0;
};

/// Fills in the elements, and gives each bend's place along them.
std::vector<Crest> lay_out_plan(const std::vector<Bend>& bends, const Rules& rules,
                                std::vector<Element>& elements) {
  std::vector<std::size_t> corners;
  for (std::size_t i = 0; i < bends.size(); ++i) {
    const auto is_in_line = [&] {
      const PlanePoint at = bends[i].at;
      return length(at - nearest_on_segment(at, bends[corners.back()].at, bends[i + 1].at)) < 0.005;
    };
    if (i == 0 || i + 1 == bends.size() || !(bends[i].is_straight || is_in_line()))
      corners.push_back(i);
  }
  const auto edge_into = [&](std::size_t k) {
    return bends[corners[k]].at - bends[corners[k - 1]].at;
  };
  const auto turn_at = [&](std::size_t k) {
    return k + 1 < corners.size() ? turn_between(edge_into(k), edge_into(k + 1)) : 0;
  };
  const auto least_tangent = [&](std::size_t k) {
    return rules.standard.min_radius_m * 1.002 * std::tan(std::abs(turn_at(k)) / 2);
  };

  std::vector<Crest> crests{{0, bends[0].height_m}};
  double station = 0;
  double last_tangent = 0;
  const auto add = [&](PlanePoint start, PlanePoint way, double metres, double turn) {
    if (metres < 1e-6) return;
    elements.push_back({station, metres, start, heading_of(way), turn / metres});
    station += metres;
  };
  for (std::size_t k = 1; k < corners.size(); ++k) {
    const Bend& bend = bends[corners[k]];
    const double room = length(edge_into(k)) - last_tangent;
    const PlanePoint way = edge_into(k) * (1 / length(edge_into(k)));
    const PlanePoint start = bend.at - way * room;
    double tangent = 0;
    if (k + 1 < corners.size()) {
      // Two curves join, rather than leave a tangent too short to build.
      const bool joins = room - bend.tangent_m < rules.radius_m / 30;
      const double ahead = length(edge_into(k + 1));
      tangent = std::min({joins ? room : std::max(bend.tangent_m, least_tangent(k)), room,
                          std::max(ahead - least_tangent(k + 1), ahead / 100)});
    }
    for (std::size_t i = corners[k - 1] + 1; i < corners[k]; ++i)
      crests.push_back(
          {station + dot(bends[i].at - start, way), bends[i].height_m, bends[i].tangent_m});
    add(start, way, room - tangent, 0);
    const double half = tangent * arc_share(turn_at(k));
    crests.push_back({station + half, bend.height_m, half});
    add(bend.at - way * tangent, way, 2 * half, turn_at(k));
    last_tangent = tangent;
  }
  return crests;
}

/// Drops those that change the line by less than the tolerance.
std::vector<Crest> without_slight(const std::vector<Crest>& crests, double tolerance_m) {
  std::vector<Crest> kept{crests.front()};
  for (std::size_t i = 1, first = 1; i < crests.size(); ++i) {
    const auto is_on_the_way = [&](const Crest& crest) {
      const Crest& from = kept.back();
      const Crest& to = crests[i + 1];
      const double share = (crest.station_m - from.station_m) / (to.station_m - from.station_m);
      return std::abs(std::lerp(from.height_m, to.height_m, share) - crest.height_m) < tolerance_m;
    };
    if (i + 1 < crests.size() && (crests[i].station_m < kept.back().station_m + 1e-3 ||
                                  crests[i].station_m > crests.back().station_m - 1e-3 ||
                                  std::all_of(&crests[first], &crests[i + 1], is_on_the_way)))
      continue;
    kept.push_back(crests[i]);
    first = i + 1;
  }
  return kept;
}

Profile profile_through(const std::vector<Crest>& crests) {
  const auto run_into = [&](std::size_t i) {
    return crests[i].station_m - crests[i - 1].station_m;
  };
  const auto grade_into = [&](std::size_t i) {
    return (crests[i].height_m - crests[i - 1].height_m) / run_into(i);
  };
  const auto share_into = [&](std::size_t i) {
    return run_into(i) / (crests[i].half_m + crests[i - 1].half_m);
  };
  Profile knots{{0, crests[0].height_m, grade_into(1)}};
  const auto add = [&](const Crest& crest, double beyond, double grade) {
    if (crest.station_m + beyond > knots.back().station_m + 1e-6)
      knots.push_back({crest.station_m + beyond, crest.height_m + grade * beyond, grade});
  };
  for (std::size_t i = 1; i + 1 < crests.size(); ++i) {
    const double half = crests[i].half_m * std::min({1.0, share_into(i), share_into(i + 1)});
    add(crests[i], -half, grade_into(i));
    add(crests[i], half, grade_into(i + 1));
  }
  add(crests.back(), 0, grade_into(crests.size() - 1));
  return knots;
}

}  // namespace

Layout lay_out(const std::vector<Bend>& bends, const Rules& rules) {
  Layout layout;
  const std::vector<Crest> crests = lay_out_plan(bends, rules, layout.alignment.elements);
  for (const Crest& crest : crests) {
    layout.stations_m.push_back(std::max(crest.station_m - crest.half_m,
                                         layout.stations_m.empty() ? 0 : layout.stations_m.back()));
  }
  Profile& profile = layout.alignment.profile;
  profile = layout.smooth = profile_through(without_slight(crests, rules.standard.width_m / 1000));
  if (rules.reversals) layout.reversals = cut_in(*rules.reversals, profile);
  if (rules.landings) layout.landings = cut_in(*rules.landings, profile);
  return layout;
}

}  // namespace switchback
