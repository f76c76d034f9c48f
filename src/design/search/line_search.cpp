#include "design/search/line_search.h"

#include <deque>
#include <utility>

#include "design/search/arcs.h"
#include "design/search/step_tree.h"
#include "search/best_first.h"

namespace switchback {
namespace {

constexpr double pi = std::numbers::pi;
using Label = StepEnd;
constexpr int none = Label::none;

/// The states that each level may take up, at the least effort.
constexpr int first_quota = 400;
/// States merge within these bins.
constexpr double least_headings = 16;
constexpr int least_depths = 5;
constexpr double bin_in_steps = 0.9;
/// A little under 1, as the guide is no true bound.
constexpr double guide_weight = 0.95;
/// The levels that are given more room when the search dies out.
constexpr int first_reopened = 40;
/// The polish takes much off the cost of a long leg and little off a hairpin, so those pay more
/// here.
constexpr double tight_turn_surcharge = 5;

class LineSearch {
 public:
  using State = int;
  struct Priority {
    float f;
    bool operator<(const Priority& other) const { return f < other.f; }
    [[nodiscard]] bool reaches(double cost) const { return f >= cost; }
  };

  LineSearch(Site& site, const Rules& rules, const SectionTable& sections, Guide& guide,
             const Places& starts, int effort)
      : site_(&site),
        rules_(&rules),
        sections_(&sections),
        guide_(&guide),
        starts_(&starts),
        arcs_(arcs_for(rules)),
        headings_(static_cast<int>(std::max(least_headings, 3 * pi / arcs_[3].turn)) + 4 * effort),
        depths_(least_depths + 2 * effort),
        quota_(first_quota << effort) {
    const double spacing = bin_in_steps * rules.step_m / (1 + 0.3 * effort);
    for (int leg = 0; leg < guide.legs(); ++leg) first_bins_.emplace_back(starts.front(), spacing);
  }

  template <class Reach>
  void start(const Reach& reach) {
    for (const int label : reopened_) reach(label, labels_[label].cost);
    if (!labels_.empty()) return;
    std::vector<std::pair<double, PlanePoint>> ranked;
    for (const PlanePoint at : *starts_) {
      const double rest = guide_->outlook(at, 0, 0).cost_from(site_->height(at));
      if (rest < infinity) ranked.emplace_back(rest, at);
    }
    std::ranges::stable_sort(ranked, {}, &decltype(ranked)::value_type::first);
    ranked.resize(std::min<std::size_t>(ranked.size(), quota_));
    for (const auto& [rest, at] : ranked) {
      const double height = site_->height(at);
      const double rate = sections_->cost_per_m(length(site_->sloped_height(at).gradient), 0);
      const double first = heading_of(guide_->target(at, 0, 0).value_or(at) - at);
      for (int i = 0; i < 2 * headings_; ++i) {
        Label label{at};
        label.heading = std::remainder(first + pi * i / headings_, 2 * pi);
        std::tie(label.height_m, label.rest, label.rate) = std::tuple(height, rest, rate);
        reach(labels_.add(label), 0);
      }
    }
    if (!ranked.empty()) set_levels(ranked.front().second, ranked.front().first);
  }

  [[nodiscard]] double estimate(int label) const { return guide_weight * labels_[label].rest; }
  [[nodiscard]] double final_cost(int label) const {
    return labels_[label].leg == guide_->legs() ? labels_[label].cost : infinity;
  }
  [[nodiscard]] static Priority priority(double f, double /*g*/) { return {static_cast<float>(f)}; }

  bool close(int index) {
    const Label& label = labels_[index];
    if (label.is_taken) return true;  // It was reopened.
    const bool has_bin = label.bin != none;
    const bool is_beaten = has_bin && bins_[label.bin] < label.cost + label.rest;
    if (is_beaten || (has_bin && is_full(label.rest)) || labels_.meets_itself(label, *rules_)) {
      if (has_bin && !is_beaten) bins_[label.bin] = std::numeric_limits<float>::infinity();
      labels_.drop(index);
      return false;
    }
    labels_.take(index);
    ++taken_;
    if (has_bin) {
      bins_[label.bin] = -1;
      --room_[level_of(label.rest)];
    }
    if (label.rest < labels_[nearest_].rest) nearest_ = index;
    return true;
  }

  template <class Reach>
  void expand(int index, const Reach& reach) {
    const Label from = labels_[index];
    if (from.leg == guide_->legs()) return;
    const PlanePoint way = towards(from.heading);
    const double longest = 1.6 * rules_->step_m;
    const bool is_open = site_->clearance(from.at, rules_->step_m + rules_->clearance_m).value >=
                         (rules_->step_m + rules_->clearance_m) * 0.999;
    for (const Arc& arc : arcs_) step(index, from, way, arc, is_open, std::nullopt, reach);

    const std::optional<PlanePoint> stop = guide_->target(from.at, from.leg, from.along_m);
    const double chord = stop ? length(*stop - from.at) : infinity;
    if (chord > longest || chord < (from.parent == none ? 1e-3 : rules_->radius_m / 10)) return;
    const double half_turn = turn_between(way, stop.value() - from.at);
    if (std::abs(half_turn) > pi / 3 ||
        2 * std::abs(std::sin(half_turn)) * rules_->radius_m > chord)
      return;
    const double arc = half_turn == 0 ? chord : chord * half_turn / std::sin(half_turn);
    step(index, from, way, Arc(2 * half_turn, arc, *rules_), false, stop, reach);
  }

  /// After a search that died out, makes room in the levels behind the nearest that it came, and
  /// more of them each time that it dies there. False if that has taken too long.
  bool reopen() {
    if (labels_.empty() || taken_ > 2 * quota_ * levels_) return false;
    const int level = static_cast<int>(level_of(labels_[nearest_].rest));
    reopened_levels_ =
        level < died_at_ - reopened_levels_ / 4 ? first_reopened : 2 * reopened_levels_;
    died_at_ = level;
    if (reopened_levels_ > 4 * std::ssize(room_)) return false;
    const int end = std::min<int>(level + reopened_levels_, room_.size());
    for (int i = level; i < end; ++i) room_[i] += quota_;
    reopened_.clear();
    for (int i = 0; i < labels_.size(); ++i) {
      const Label& label = labels_[i];
      if (label.is_taken && static_cast<int>(level_of(label.rest)) < end) reopened_.push_back(i);
    }
    taken_ += std::ssize(reopened_) / 2;
    return true;
  }

  [[nodiscard]] Sketch sketch(const Cheapest<int>& best) const {
    if (labels_.empty()) return {.nearest = starts_->front(), .has_way = false};
    if (best.cost == infinity) return {.nearest = labels_[nearest_].at};
    const Label* to = &labels_[best.end];
    Sketch sketch{.bends = {{to->at, to->height_m}}, .cost = best.cost};
    for (; to->parent != none; to = &labels_[to->parent]) {
      const Label& from = labels_[to->parent];
      const PlanePoint way = towards(from.heading);
      const double tangent =
          length(to->at - from.at) / 2 / std::cos(turn_between(way, to->at - from.at));
      if (from.leg != to->leg && to->leg < guide_->legs())
        sketch.vias.emplace_back(to->at, sketch.bends.size());
      sketch.bends.push_back(
          {from.at + way * tangent, (from.height_m + to->height_m) / 2.0, tangent});
    }
    sketch.bends.push_back({to->at});
    for (Bend* end : {&sketch.bends.front(), &sketch.bends.back()})
      end->height_m = site_->height(end->at);
    sketch.reverse();
    return sketch;
  }

 private:
  /// The ground along a step.
  struct Strip {
    std::array<double, Arc::most_samples> heights, side_slopes, frictions;
    double climb, descent;
  };

  std::optional<Strip> strip_under(const Label& from, PlanePoint way, const Arc& arc,
                                   bool is_open) {
    // A hairpin's grade will spread to half of each step beside it; this charges all to the next.
    const double tightness = std::max<double>(arc.tightness, from.tightness);
    Strip strip{.climb = rules_->steepest(true, tightness),
                .descent = rules_->steepest(false, tightness)};
    PlanePoint last = from.at;
    double gentlest = infinity;
    for (int i = 0; i < arc.samples; ++i) {
      const PlanePoint at = from.at + turned(arc.places[i], way);
      if (!is_open && !site_->is_clear(std::exchange(last, at), at, rules_->clearance_m))
        return std::nullopt;
      const PlanePoint left = left_of(turned(arc.ways[i], way));
      const Sloped ground = site_->sloped_height(at);
      strip.heights[i] = ground.value;
      strip.side_slopes[i] = site_->cell_m() > 2 * rules_->side_base_m
                                 ? dot(ground.gradient, left)
                                 : site_->side_slope(at, left, rules_->side_base_m);
      strip.frictions[i] = site_->friction(at);
      if (rules_->has_half_rule())
        gentlest = std::min(gentlest, site_->hillside(at, rules_->hillside_base_m).value);
    }
    if (rules_->has_half_rule()) {
      const double limit = rules_->smooth_grade(rules_->steepest_on(gentlest));
      strip.climb = std::min(strip.climb, limit);
      strip.descent = std::min(strip.descent, limit);
    }
    return strip;
  }

  /// Tries an arc at the grade that follows the ground, and at the steepest either way.
  template <class Reach>
  void step(int parent, const Label& from, PlanePoint way, const Arc& arc, bool is_open,
            std::optional<PlanePoint> stop, const Reach& reach) {
    const int last = arc.samples - 1;
    Label label{stop.value_or(from.at + turned(arc.places[last], way))};
    label.leg = from.leg + (stop ? 1 : 0);
    const bool is_end = label.leg == guide_->legs();
    const std::optional<Strip> strip = strip_under(from, way, arc, is_open);
    if (!strip) return;
    const double ground = strip->heights[last];
    const double ideal = ground - (is_end ? 0 : sections_->best_depth_m(strip->side_slopes[last]));
    const double wanted = (ideal - from.height_m) / arc.length_m;
    const double following = std::clamp(wanted, -strip->descent, strip->climb);
    const double depth = ground - from.height_m - following * arc.length_m;
    if (is_end ? following != wanted : !(depth <= rules_->cut_m && -depth <= rules_->fill_m))
      return;
    const Guide::Outlook outlook =
        is_end ? Guide::Outlook{0} : guide_->outlook(label.at, label.leg, from.along_m);
    if (outlook.cost == infinity) return;

    label.heading = from.heading + arc.turn;
    label.heading -= std::abs(label.heading) > pi ? std::copysign(2 * pi, label.heading) : 0;
    label.station_m = from.station_m + arc.length_m;
    label.along_m = outlook.along_m;
    label.tightness = arc.tightness;
    std::tie(label.parent, label.steps) = std::pair(parent, from.steps + 1);
    const double distinct = sections_->deepest_m() * 0.03 / arc.length_m;
    const std::array grades{following, strip->climb, -strip->descent};
    for (const double& grade : grades) {
      if (&grade != grades.data() && (is_end || std::abs(grade - following) < distinct)) continue;
      label.grade = grade;
      label.height_m = from.height_m + grade * arc.length_m;
      label.rest = outlook.cost_from(label.height_m);
      if (!stop && is_full(label.rest)) continue;
      label.cost = from.cost + price(from, arc, *strip, label);
      if (label.cost == infinity) continue;
      if (!stop) {
        label.bin = bin_of(label, ground - label.height_m);
        if (bins_[label.bin] <= label.cost + label.rest) continue;
        bins_[label.bin] = label.cost + label.rest;
      }
      reach(labels_.add(label), label.cost);
    }
  }

  /// Infinity if it is too deep. Sets the label's rate.
  double price(const Label& from, const Arc& arc, const Strip& strip, Label& to) const {
    double rates = from.rate / 2;
    for (int i = 0; i < arc.samples; ++i) {
      const double depth =
          strip.heights[i] - from.height_m - to.grade * arc.length_m * (i + 1) / arc.samples;
      if (!(depth <= rules_->cut_m && -depth <= rules_->fill_m)) return infinity;
      to.rate = sections_->cost_per_m(strip.side_slopes[i], depth) * strip.frictions[i];
      rates += to.rate;
    }
    const Standard& standard = rules_->standard;
    // The polish will straighten the slightest turns, and even out most changes of grade.
    const double turn = std::max(0.0, std::abs(arc.turn) - arcs_[1].turn / 2);
    const double sharpness = arc.turn / arc.length_m * rules_->radius_m;
    return (rates - to.rate / 2) * arc.length_m / arc.samples +
           standard.cost_per_turn_deg * turn * degrees_per_radian *
               (1 + tight_turn_surcharge * sharpness * sharpness) +
           standard.cost_per_grade_change_pct * 30 * std::abs(to.grade - from.grade);
  }

  int bin_of(const Label& label, double depth) {
    Lattice<int>& lattice = first_bins_[label.leg];
    int& first = lattice[lattice.node_near(label.at)];
    if (first == 0) {
      first = static_cast<int>(bins_.size());
      charge_.add(2 * sizeof(float) * headings_ * depths_);
      bins_.resize(first + headings_ * depths_, std::numeric_limits<float>::infinity());
    }
    const int heading = static_cast<int>((label.heading / (2 * pi) + 1) * headings_) % headings_;
    const double share = std::clamp(depth / (2 * sections_->deepest_m()) + 0.5, 0.0, 0.999);
    return first + heading * depths_ + static_cast<int>(share * depths_);
  }

  /// A level is about the cost of a step. A short line, which has few, takes up more at each.
  void set_levels(PlanePoint start, double rest) {
    const double typical = 2 * rules_->cost_per_m * rules_->step_m;
    const double span =
        length(guide_->target(start, guide_->legs() - 1, 0).value_or(start) - start);
    const double levels =
        std::clamp(rest / typical, span / rules_->step_m, 40 * (span / rules_->step_m + 50));
    per_level_ = std::max(levels, 1.0) / std::max(rest, typical * 1e-6);
    quota_ = static_cast<int>(quota_ * std::clamp(300 / levels, 1.0, 4.0));
    levels_ = std::max(levels, 75.0);
    room_.resize(static_cast<std::size_t>(2 * levels) + 100, quota_);
  }
  [[nodiscard]] std::size_t level_of(double rest) const {
    return static_cast<std::size_t>(std::min(rest * per_level_, room_.size() - 1.0));
  }
  [[nodiscard]] bool is_full(double rest) const { return room_[level_of(rest)] <= 0; }

  Site* site_;
  const Rules* rules_;
  const SectionTable* sections_;
  Guide* guide_;
  const Places* starts_;
  std::vector<Arc> arcs_;
  int headings_, depths_, quota_;
  StepTree labels_;
  /// For each leg and place, where its bins begin; 0 if it has none yet.
  std::deque<Lattice<int>> first_bins_;
  /// The least cost with its rest in each; below 0 once it is taken up.
  std::vector<float> bins_{0};
  /// How many more states each level may take up.
  std::vector<int> room_;
  double levels_ = 0;
  std::int64_t taken_ = 0;
  std::vector<int> reopened_;
  int reopened_levels_ = 0;
  int died_at_ = std::numeric_limits<int>::max();
  double per_level_ = 0;
  int nearest_ = 0;
  MemoryCharge charge_;
};

}  // namespace

void Sketch::reverse() {
  std::ranges::reverse(bends);
  std::ranges::reverse(vias);
  for (auto& via : vias) via.second = bends.size() - 1 - via.second;
}

Sketch search_line(Site& site, const Rules& rules, const SectionTable& sections, Guide& guide,
                   const Places& starts, int effort, const Control& control) {
  if (const auto dead_end = guide.dead_end()) return {.nearest = *dead_end, .has_way = false};
  LineSearch search(site, rules, sections, guide, starts, effort);
  Cheapest<int> best = best_first(search, control);
  while (best.cost == infinity && search.reopen()) best = best_first(search, control);
  return search.sketch(best);
}

}  // namespace switchback
