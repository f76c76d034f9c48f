#include "design/polish/polish.h"

#include <map>
#include <set>

#include "design/polish/descent.h"
#include "design/polish/thinning.h"

namespace switchback {
namespace {

/// A via counts as passed within this many metres.
constexpr double via_tolerance_m = 0.05;

/// Before any thinning, after each, and at each stiffness.
constexpr int first_rounds = 6;
constexpr int thinned_rounds = 4;
constexpr int stiff_rounds = 2;
constexpr int steps_in_round = 8;
constexpr double stiffening = 3;
constexpr double first_damping = 10;

double typical_rate(const Sketch& sketch, const Rules& rules) {
  double metres = 0;
  for (std::size_t i = 1; i < sketch.bends.size(); ++i)
    metres += length(sketch.bends[i].at - sketch.bends[i - 1].at);
  return std::max(sketch.cost / metres, 1e-6 * rules.cost_per_m);
}

class Polisher {
 public:
  Polisher(Site& site, const Rules& rules, const Sketch& sketch, DrawnLine* drawn,
           const Control& control)
      : site_(&site),
        rules_(&rules),
        drawn_(drawn),
        control_(&control),
        pricer_(site, rules, drawn, typical_rate(sketch, rules)) {
    for (const Bend& bend : sketch.bends)
      joints_.push_back({.bend = bend, .damping = first_damping * pricer_.damping_unit()});
    for (const auto& [place, bend] : sketch.vias) joints_[bend].via = place;
  }

  std::optional<Polished> run() {
    relax(first_rounds);
    for (const double share : {0.3, 1.0}) {
      thin_out(pricer_, joints_, share);
      relax(thinned_rounds);
      if (rules_->standard.cost_per_curve == 0) break;
    }
    for (int stage = 0; stage < 3; ++stage) {
      pricer_.stiffen(stiffening, joints_);
      relax(stiff_rounds);
    }
    return mend();
  }

 private:
  [[nodiscard]] Layout layout() const {
    std::vector<Bend> bends;
    bends.reserve(joints_.size());
    for (const Joint& joint : joints_) bends.push_back(joint.bend);
    return lay_out(bends, *rules_);
  }
  [[nodiscard]] int piece_at(const Layout& layout, double station_m) const {
    const auto next = std::ranges::upper_bound(layout.stations_m, station_m);
    return std::clamp<int>(next - layout.stations_m.begin() - 1, 0, joints_.size() - 2);
  }

  void relax(int rounds) {
    for (int round = 0; round < rounds; ++round) {
      control_->check();
      const Layout laid = layout();
      if (laid.alignment.elements.empty() || !(laid.alignment.length_m() < infinity)) return;
      const auto stations = survey(*site_, *rules_, laid.alignment, rules_->sample_m / 2);
      raise_fences(laid, stations);
      place_vias(laid);
      Descent descent(pricer_, joints_, 0, joints_.size());
      descent.take_steps(steps_in_round);
      descent.update_shifts(true);
    }
  }

  /// Two legs share the gap between them evenly, or an overlap by how far their slopes run.
  [[nodiscard]] Fence fence_between(const Station& own, const Station& other, double gap_m,
                                    const Profile& smooth) const {
    const double half = rules_->half_width_m;
    const Catch& end = own.catch_towards(other.at);
    const double run = end.offset_m - half;
    const double share =
        gap_m > 0 ? 0.5
                  : (run + half / 4) / (run + other.catch_towards(own.at).offset_m - half / 2);
    const double edge_depth =
        site_->height(own.beside(&end == &own.left ? half : -half)) - own.height_m;
    const double spread = std::min(30.0, run / (std::abs(edge_depth) + rules_->swing_m / 2 + 1e-3));
    const PlanePoint across = other.at - own.at;
    return {own.at, across * (1 / std::max(length(across), 1e-6)),
            gap_m * share - half / 10 * (1 + spread / 4),
            own.ground_m - knot_at(smooth, own.station_m).height_m,
            std::isnan(spread) ? 0
            : end.is_cut       ? spread
                               : -spread};
  }

  void raise_fences(const Layout& laid, std::span<const Station> stations) {
    for (Joint& joint : joints_) joint.fences.clear();
    const double width = rules_->standard.width_m;
    double last_m = -infinity;
    for (const auto& [station, other, gap_m] :
         find_neighbours(stations, 2 * width + rules_->sample_m)) {
      const Fence fence = fence_between(*station, *other, gap_m, laid.smooth);
      std::vector<Fence>& fences = joints_[piece_at(laid, station->station_m)].fences;
      if (fences.empty() || station->station_m - last_m > 0.9 * rules_->sample_m) {
        fences.push_back(fence);
        last_m = station->station_m;
      } else if (fence.room_m < fences.back().room_m) {
        fences.back() = fence;
      }
    }
    if (drawn_ != nullptr) hold_to_corners(laid, stations);
  }

  /// Inside a sharp corner of a drawn line, a short cut would still be near that line.
  void hold_to_corners(const Layout& laid, std::span<const Station> stations) {
    std::vector<PlanePoint> places;
    for (const Station& station : stations) places.push_back(station.at);
    DrawnLine own(places, drawn_->offset_m() + rules_->step_m);
    for (const PlanePoint corner : drawn_->corners()) {
      const DrawnLine::Foot foot = own.nearest(corner);
      if (foot.away_m == 0 || foot.away_m == infinity) continue;
      const double station_m = foot.along_m * stations.back().station_m / own.length_m();
      joints_[piece_at(laid, station_m)].fences.push_back(
          {foot.at, (foot.at - corner) * (1 / foot.away_m),
           std::max(drawn_->offset_m() - foot.away_m, 0.0)});
    }
  }

  /// Hands each via to the piece that is now nearest, and returns those that the line misses.
  std::vector<Breach> place_vias(const Layout& laid) {
    std::vector<Breach> misses;
    for (int i = 0; i + 1 < std::ssize(joints_); ++i) {
      if (!joints_[i].via) continue;
      const PlanePoint via = joints_[i].via.value();
      const double from = laid.stations_m[std::max(i - 1, 0)];
      const double to = laid.stations_m[std::min<std::size_t>(i + 2, joints_.size() - 1)];
      Breach miss{Limit::via, from, infinity};
      PlanePoint last;
      const int count = 1 + static_cast<int>(2 * (to - from) / rules_->station_spacing_m);
      for (int k = 0; k <= count; ++k) {
        const double station = std::lerp(from, to, 1.0 * k / count);
        const PlanePoint at = laid.alignment.point_at(station);
        const double away = length(nearest_on_segment(via, k == 0 ? at : last, at) - via);
        if (away < miss.excess) miss = {Limit::via, station - (to - from) / count / 2, away};
        last = at;
      }
      if (miss.excess > via_tolerance_m) misses.push_back(miss);
      Joint& owner = joints_[piece_at(laid, miss.station_m)];
      if (owner.via) continue;
      std::swap(owner.via, joints_[i].via);
      std::swap(owner.shifts[Limit::via], joints_[i].shifts[Limit::via]);
    }
    return misses;
  }

  /// Tightens each limit where it is broken, and moves only the bends near there.
  std::optional<Polished> mend() {
    constexpr int most_rounds = 40;
    constexpr int patience = 12;
    std::pair<std::size_t, int> fewest{SIZE_MAX, 0};  // Breaches, and in which round.
    for (int round = 0;; ++round) {
      control_->check();
      Polished line{layout()};
      if (line.layout.alignment.elements.empty() || !(line.layout.alignment.length_m() < infinity))
        return std::nullopt;
      const MemoryCharge charge(line.layout.alignment.length_m() / rules_->station_spacing_m *
                                sizeof(Station));
      const auto stations =
          survey(*site_, *rules_, line.layout.alignment, rules_->station_spacing_m);
      line.cost = stations.back().cost;
      line.breaches = find_breaches(*site_, *rules_, line.layout.alignment, stations, drawn_);
      line.breaches.append_range(place_vias(line.layout));
      fewest = std::min(fewest, {line.breaches.size(), round});
      if (line.breaches.empty() || round == std::min(most_rounds, fewest.second + patience))
        return line;
      raise_fences(line.layout, stations);

      const std::set<int> pieces = tighten(line);
      const int margin = 4 + round;
      for (auto piece = pieces.begin(); piece != pieces.end();) {
        const int first = *piece - margin;
        int last = first;
        for (; piece != pieces.end() && *piece - margin <= last; ++piece) last = *piece + margin;
        settle(first, last);
      }
    }
  }

  /// Watches the worst place of each breach. If it comes again, shifts the limit, and by more each
  /// time. Returns the pieces that it concerns.
  std::set<int> tighten(const Polished& line) {
    using enum Limit;
    std::map<std::pair<int, Limit>, Breach> worst;
    for (const Breach& breach : line.breaches) {
      const int piece = piece_at(line.layout, breach.station_m);
      const auto blame = [&](int index, Limit limit) {
        Breach& held = worst.try_emplace({std::max(index, 0), limit}, breach).first->second;
        if (breach.excess > held.excess) held = breach;
      };
      blame(piece, breach.limit);
      // A curve has the grade of the tangent before it too, and shares its room with both.
      if (breach.limit == grade) blame(piece - 1, grade);
      if (breach.limit != radius && breach.limit != vertical_curve) continue;
      blame(piece - 1, overlap);
      blame(piece, overlap);
    }
    std::set<int> pieces;
    for (const auto& [key, breach] : worst) {
      const auto [piece, limit] = key;
      Joint& joint = joints_[piece];
      pieces.insert(piece);
      int strikes = joint.strikes[limit]++;
      if (limit == cut || limit == fill || limit == half_rule || limit == barrier ||
          limit == track) {
        joint.watched.push_back(line.layout.alignment.point_at(breach.station_m));
        --strikes;
      }
      const double least = limit == grade || limit == half_rule ? 1e-4 : rules_->half_width_m / 100;
      if (limit == via || strikes < 0) continue;
      joint.shifts[limit] +=
          std::min(breach.excess + least * std::pow(1.6, strikes), 20 * least) * 1.2;
    }
    return pieces;
  }

  void settle(int first, int last) {
    Descent descent(pricer_, joints_, first, last);
    descent.take_steps(steps_in_round);
    descent.update_shifts(false);
  }

  Site* site_;
  const Rules* rules_;
  DrawnLine* drawn_;
  const Control* control_;
  PiecePricer pricer_;
  std::vector<Joint> joints_;
};

}  // namespace

std::optional<Polished> polish(Site& site, const Rules& rules, const Sketch& sketch,
                               DrawnLine* drawn, const Control& control) {
  return Polisher(site, rules, sketch, drawn, control).run();
}

}  // namespace switchback
