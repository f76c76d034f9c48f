#include "switchback/route/recording.h"

#include <fmt/format.h>
#include <utility>
#include "base/median.h"
#include "cost/straighten.h"
#include "terrain/segments.h"
#include "trails/snapping.h"

namespace switchback {
namespace {

/// One who stays within this many metres for this many seconds is resting.
constexpr double rest_radius_m = 10;
constexpr double least_rest_s = 80;
/// Slower than this, over half a minute, is not moving; nor is any part of a long rest.
constexpr double least_speed = 0.15;
constexpr double long_rest_s = 300;
/// How far a cleaned recording may lie from the mapped ground and trails.
constexpr double position_error_m = 20;

/// True if nearly all have one, and they run forward.
bool has_times(std::span<const Reading> readings) {
  double last = -infinity;
  std::size_t forward = 0;
  std::size_t later = 0;
  for (const Reading& reading : readings) {
    forward += reading.time_s >= last ? 1 : 0;
    later += reading.time_s > last ? 1 : 0;
    if (!std::isnan(reading.time_s)) last = reading.time_s;
  }
  return later > 1 && 10 * forward >= 9 * readings.size();
}

/// Vertex for vertex, as no receiver does.
bool follows_trails(const Terrain& terrain, const Track& track) {
  if (!terrain.has_trails()) return false;
  const RouteFigures total = measure(terrain, any_traveller(), track.lines).total;
  return total.off_trail_m < total.length_m / 2;
}

/// Whether a fix lies far from the middle of those around it, by their own spread.
bool is_stray(const Polyline& line, std::size_t index, const Metric& metric) {
  constexpr std::size_t window = 11;
  constexpr double least_m = 30;
  if (line.size() < window) return false;
  const std::span<const GridPoint> around(
      &line[std::min(index - std::min(index, window / 2), line.size() - window)], window);
  const auto median = [&](const auto& value_of) {
    std::vector<double> values(window);
    std::ranges::transform(around, values.begin(), value_of);
    return median_of(std::move(values));
  };
  const GridPoint middle{median(&GridPoint::col), median(&GridPoint::row)};
  const auto away = [&](GridPoint point) { return metric.length(point - middle); };
  return away(line[index]) > least_m && away(line[index]) > 6 * median(away);
}

/// One unbroken part of a recording.
class Fixes {
 public:
  Fixes(const Polyline& line, std::span<const Reading> readings, const Metric& metric)
      : raw_(&line), metric_(metric), seconds_(line.size()) {
    const bool is_timed = has_times(readings);
    double last = std::numeric_limits<double>::quiet_NaN();
    for (std::size_t i = 1; i < line.size(); ++i) {
      // With no clock, close fixes are taken to be a second apart.
      double step = std::max(1.0, metric.length(line[i] - line[i - 1]) / 8);
      if (is_timed) {
        last = std::fmax(last, readings[i - 1].time_s);
        step = std::fmax(0, readings[i].time_s - last);
      }
      seconds_[i] = seconds_[i - 1] + step;
    }
    smooth();
    collapse_rests();
  }

  [[nodiscard]] Polyline cleaned() const {
    constexpr double finest_m = 1;
    return simplified(kept_, finest_m / metric_.cell_size());
  }

  [[nodiscard]] double moving_s() const {
    constexpr double half_window_s = 15;
    double moving = 0;
    for (std::size_t i = 1; i < seconds_.size(); ++i) {
      const double middle = (seconds_[i - 1] + seconds_[i]) / 2;
      const double metres =
          metric_.length(place_at(middle + half_window_s) - place_at(middle - half_window_s));
      if (!in_long_rest_[i] && metres > 2 * half_window_s * least_speed)
        moving += seconds_[i] - seconds_[i - 1];
    }
    return moving;
  }

 private:
  [[nodiscard]] GridPoint place_at(double time) const {
    const std::size_t next = std::ranges::upper_bound(seconds_, time) - seconds_.begin();
    if (next == 0 || next == seconds_.size()) return smooth_[std::max<std::size_t>(next, 1) - 1];
    return Segment{smooth_[next - 1], smooth_[next]}.at((time - seconds_[next - 1]) /
                                                        (seconds_[next] - seconds_[next - 1]));
  }

  /// A running mean over time, as wide as the fixes are unsteady, so that a good receiver keeps its
  /// hairpins.
  void smooth() {
    constexpr double seconds_per_metre = 6;
    constexpr std::size_t most_neighbours = 150;
    const Polyline& raw = *raw_;
    std::vector<double> jitters;
    for (std::size_t i = 2; i < raw.size(); ++i)
      jitters.push_back(metric_.length(raw[i] - raw[i - 1] * 2 + raw[i - 2]));
    const double width = std::clamp(seconds_per_metre * median_of(std::move(jitters)), 2.0, 15.0);
    for (std::size_t i = 0; i < raw.size(); ++i) {
      GridPoint sum;
      double weights = 0;
      const std::size_t first =
          std::ranges::lower_bound(seconds_, seconds_[i] - width) - seconds_.begin();
      for (std::size_t j = std::max(first, i - std::min(i, most_neighbours));
           j < std::min(raw.size(), i + most_neighbours) && seconds_[j] <= seconds_[i] + width;
           ++j) {
        const double weight = std::max(0.0, width - std::abs(seconds_[j] - seconds_[i]));
        sum = sum + (raw[j] - raw[i]) * weight;
        weights += weight;
      }
      smooth_.push_back(raw[i] + sum * (1 / weights));
    }
  }

  void collapse_rests() {
    constexpr std::size_t most_without_rest = 2000;
    in_long_rest_.assign(smooth_.size(), false);
    std::optional<std::size_t> last_rest;
    for (std::size_t i = 0; i < smooth_.size();) {
      GridPoint centre = smooth_[i];
      std::size_t end = i + 1;
      for (; end < smooth_.size() && metric_.length(smooth_[end] - centre) < rest_radius_m; ++end)
        centre = centre + (smooth_[end] - centre) * (1.0 / static_cast<double>(end - i + 1));
      const double stay_s = seconds_[end - 1] - seconds_[i];
      if (stay_s <= least_rest_s && end - i < most_without_rest) {
        if (last_rest && metric_.length(smooth_[i] - kept_[*last_rest]) > 2 * rest_radius_m)
          last_rest.reset();
        kept_.push_back(smooth_[i++]);
        continue;
      }
      if (last_rest && metric_.length(centre - kept_[*last_rest]) < rest_radius_m) {
        kept_.resize(*last_rest + 1);  // A stray fix broke the rest in two.
      } else {
        last_rest = kept_.size();
        kept_.push_back(centre);
      }
      for (++i; i < end; ++i) in_long_rest_[i] = stay_s > long_rest_s;
    }
  }

  const Polyline* raw_;
  Metric metric_;
  std::vector<double> seconds_;  ///< From the first.
  Polyline smooth_, kept_;
  std::vector<bool> in_long_rest_;
};

}  // namespace

bool is_recording(const Terrain& terrain, const Track& track) {
  constexpr double widest_spacing_m = 10;
  // With no heights either, a short line is more likely a mapped path that was traced from a walk.
  const bool has_heights = std::ranges::any_of(
      track.readings, [](const Reading& one) { return std::abs(one.height_m) > 0; });
  const std::size_t fewest_fixes = has_heights ? 50 : 500;
  if (has_times(track.readings)) return true;
  Ground ground(terrain);
  std::vector<double> spacings;
  std::size_t points = 0, on_lattice = 0, on_ground = 0, wobbles = 0;
  for (const Polyline& line : track.lines) {
    double last_turn = 0;
    for (std::size_t i = 0; i < line.size(); ++i, ++points) {
      on_lattice += off_lattice(line[i]) <= snap_tolerance ? 1 : 0;
      const double height =
          track.readings.empty() ? Reading{}.height_m : track.readings[points].height_m;
      on_ground +=
          std::abs(height - ground.height(line[i])) < 0.011 && height != std::round(height) ? 1 : 0;
      if (i < 2) continue;
      spacings.push_back(ground.metric().run(line[i - 1], line[i]));
      if (grid_distance(line[i - 1], line[i - 2], line[i]) *
              ground.metric().at(line[i]).cell_size() <
          0.02)
        continue;
      const double turn = cross(line[i - 1] - line[i - 2], line[i] - line[i - 1]);
      wobbles += turn * std::exchange(last_turn, turn) < 0 ? 1 : 0;
    }
  }
  const bool is_planned = 2 * on_lattice > points || 2 * on_ground > points;
  return !is_planned && points >= fewest_fixes && 4 * wobbles > points &&
         median_of(std::move(spacings)) <= widest_spacing_m && !follows_trails(terrain, track);
}

Route measure_recording(const Terrain& terrain, const Traveller& traveller, const Track& track) {
  MetricReader metric(terrain.elevation());
  Recording recording;
  std::vector<Polyline> lines;
  double moving_s = 0;
  std::size_t strays = 0;
  std::optional<TrailPricer> trails;
  if (terrain.has_trails()) trails.emplace(terrain, traveller);
  for (const Polyline& line : track.lines) {
    if (line.empty()) continue;
    const auto readings = track.readings.empty()
                              ? std::span<const Reading>()
                              : std::span(track.readings).subspan(recording.fixes, line.size());
    const Metric here = metric.at(line[line.size() / 2]);
    Polyline sound;
    std::vector<Reading> sound_readings;
    for (std::size_t i = 0; i < line.size(); ++i) {
      if (is_stray(line, i, here)) continue;
      sound.push_back(line[i]);
      if (!readings.empty()) sound_readings.push_back(readings[i]);
    }
    strays += line.size() - sound.size();
    const Fixes fixes(sound, sound_readings, here);
    lines.push_back(trails ? snapped_to_trails(*trails, fixes.cleaned(), position_error_m)
                           : fixes.cleaned());
    moving_s += has_times(readings) ? fixes.moving_s() : 0;
    recording.fixes += line.size();
    for (std::size_t i = 1; i < line.size(); ++i)
      recording.raw_length_m += metric.run(line[i - 1], line[i]);
  }
  if (has_times(track.readings)) {
    // A receiver with no fix yet may think that it is 1970.
    constexpr double longest_pause_s = 100 * 86400;
    double elapsed_s = 0;
    double last = Reading{}.time_s;
    for (const Reading& reading : track.readings) {
      const double step = reading.time_s - last;
      elapsed_s += step > 0 && step < longest_pause_s ? step : 0;
      last = std::abs(step) < longest_pause_s ? std::max(last, reading.time_s)
             : std::isnan(reading.time_s)     ? last
                                              : reading.time_s;
    }
    recording.elapsed_s = elapsed_s;
    recording.moving_s = moving_s;
  }
  Route route = measure(terrain, traveller, lines, CornerRule::never, position_error_m);
  route.recording = recording;
  if (strays > 0)
    route.notes.push_back(
        fmt::format("{} stray {} left out", strays, strays == 1 ? "fix is" : "fixes are"));
  return route;
}

}  // namespace switchback
