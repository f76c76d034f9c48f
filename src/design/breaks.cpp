#include "design/breaks.h"

namespace switchback {
namespace {

struct Run {
  double from_m = 0;
  double to_m = 0;
};

/// The stretches between natural rests.
std::vector<Run> steep_runs(const Breaks& landings, const Profile& profile, double step) {
  std::vector<Run> runs;
  const double end = profile.back().station_m;
  for (int i = 0; (i - 1) * step < end; ++i) {
    const double at = std::min(i * step, end);
    if (std::abs(knot_at(profile, at).grade) <= landings.above) continue;
    if (runs.empty() || at - runs.back().to_m > 1.5 * landings.length_m)
      runs.push_back({std::max(0.0, at - step), 0});
    runs.back().to_m = std::min(end, at + step);
  }
  return runs;
}

/// The stretches between reversals that are at least `length_m` long and half as steep as `grade`.
std::vector<Run> one_way_runs(const Breaks& reversals, const Profile& profile, double step) {
  const double end = profile.back().station_m;
  std::vector<Run> runs{{0, end}};
  double sign = std::copysign(1, profile.front().grade);
  double last_onward = 0;
  for (int i = 0; i * step < end; ++i) {
    const double onward = knot_at(profile, i * step).grade * sign;
    if (onward >= 0) last_onward = i * step;
    if (onward >= reversals.grade / 2 || i * step - last_onward < reversals.length_m) continue;
    runs.back().to_m = last_onward;
    runs.push_back({last_onward, end});
    sign = -sign;
  }
  return runs;
}

void append_between(const Profile& smooth, double from_m, double to_m, Profile& knots) {
  knots.push_back(knot_at(smooth, from_m));
  for (auto knot = std::ranges::upper_bound(smooth, from_m, {}, &Knot::station_m);
       knot != smooth.end() && knot->station_m < to_m; ++knot)
    knots.push_back(*knot);
  knots.push_back(knot_at(smooth, to_m));
}

/// The middle of a break, or with no length an end of its run.
struct Anchor {
  Knot knot;
  double half_length_m = 0;
};

/// Steepens the smooth profile between two anchors by just enough to meet both.
void join(const Profile& smooth, const Anchor& from, const Anchor& to, double transition_m,
          Profile& knots) {
  const double first = from.knot.station_m + from.half_length_m;
  const double last = to.knot.station_m - to.half_length_m;
  Profile part{from.knot, {first, 0, from.knot.grade}};
  append_between(smooth, first + transition_m, last - transition_m, part);
  part.push_back({last, 0, to.knot.grade});
  part.push_back(to.knot);
  const auto integrate = [&] {
    for (std::size_t i = 1; i < part.size(); ++i) {
      const double run = part[i].station_m - part[i - 1].station_m;
      part[i].height_m = part[i - 1].height_m + run * (part[i - 1].grade + part[i].grade) / 2;
    }
  };
  integrate();
  const double extra = (to.knot.height_m - part.back().height_m) / (last - first - transition_m);
  for (std::size_t i = 2; i + 2 < part.size(); ++i) part[i].grade += extra;
  integrate();
  knots.insert(knots.end(), part.begin() + 1, part.end() - 1);
}

void cut_into(const std::vector<Run>& runs, const Breaks& breaks, Profile& profile,
              std::vector<double>& stations) {
  const double spacing = breaks.spacing_m - breaks.length_m;
  Profile knots;
  double done_m = 0;
  for (const Run& run : runs) {
    const int needed = static_cast<int>(std::ceil((run.to_m - run.from_m) / spacing)) - 1;
    if (needed <= 0) continue;
    append_between(profile, done_m, run.from_m, knots);
    Anchor last{knot_at(profile, run.from_m)};
    for (int i = 0; i < needed; ++i) {
      const double station = (run.from_m + run.to_m) / 2 + (i - (needed - 1) / 2.0) * spacing;
      Anchor next{knot_at(profile, station), breaks.length_m / 2};
      next.knot.grade = breaks.grade * std::copysign(1, next.knot.grade);
      join(profile, last, next, breaks.transition_m, knots);
      last = next;
      stations.push_back(station);
    }
    join(profile, last, {knot_at(profile, run.to_m)}, breaks.transition_m, knots);
    done_m = run.to_m;
  }
  append_between(profile, done_m, profile.back().station_m, knots);
  const auto is_repeat = [](const Knot& a, const Knot& b) {
    return b.station_m - a.station_m < 1e-6;
  };
  knots.erase(std::unique(knots.begin(), knots.end(), is_repeat), knots.end());
  profile = std::move(knots);
}

}  // namespace

std::vector<double> cut_in(const Breaks& breaks, Profile& profile) {
  const double step = breaks.length_m / 4;
  const bool reverses = breaks.grade < 0;
  std::vector<double> stations;
  cut_into((reverses ? one_way_runs : steep_runs)(breaks, profile, step), breaks, profile,
           stations);
  // Where the line is nearly level, a reversal can fall in with the grade on both sides of it.
  for (int pass = 0; reverses && pass < 4; ++pass) {
    const Breaks any_change_of_sign;
    std::vector<Run> runs = one_way_runs(any_change_of_sign, profile, step);
    std::erase_if(runs,
                  [&](const Run& run) { return run.to_m - run.from_m < breaks.spacing_m - step; });
    if (runs.empty()) break;
    cut_into(runs, breaks, profile, stations);
  }
  std::ranges::sort(stations);
  return stations;
}

}  // namespace switchback
