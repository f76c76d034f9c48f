// How steady routes are under a ladder of grade limits, and how well the analyses agree with them.
// Usage: grade_bench PAIRS DEM...   Prints a Markdown row for each DEM.

#include <fmt/format.h>

#include <numbers>
#include <random>

#include "../unit/simple_line.h"
#include "base/parallel.h"
#include "switchback/switchback.h"

namespace switchback {
namespace {

constexpr std::array limits{0.03, 0.04, 0.05, 0.06, 0.08, 0.10, 0.12, 0.15};

/// Broad patches that cost from 1 to 2.
class Patches final : public Layer {
  [[nodiscard]] Cover read(Window window) const override {
    Cover cover;
    for_each_cell(window, [&](Cell cell) {
      cover.friction.push_back(
          static_cast<float>(1.5 + 0.5 * std::sin(cell.col / 11.0) * std::cos(cell.row / 17.0)));
    });
    return cover;
  }
};

/// Open cells from 10 to 400 apart, evenly on a scale of ratios.
std::vector<std::vector<Stop>> random_pairs(const Terrain& terrain, std::size_t count) {
  std::mt19937 generator(1);
  const auto share = [&] { return static_cast<double>(generator()) / std::mt19937::max(); };
  Ground ground(terrain);
  std::vector<std::vector<Stop>> pairs;
  while (pairs.size() < count) {
    const GridPoint start{share() * terrain.size().cols, share() * terrain.size().rows};
    const double cells = 10 * std::pow(40, share());
    const double angle = 2 * std::numbers::pi * share();
    const Cell goal = cell_at(start + GridPoint{std::cos(angle), std::sin(angle)} * cells);
    if (!ground.blocked(cell_at(start)) && !ground.blocked(goal))
      pairs.push_back({{centre_of(cell_at(start))}, {centre_of(goal)}});
  }
  return pairs;
}

struct Trial {
  double cost = infinity;
  double on_grid = infinity;
  std::array<double, 3> analyses{infinity, infinity, infinity};
  bool is_simple = true;
  bool is_legal = true;
};

Trial run_trial(const Terrain& terrain, const RouteOptions& options,
                const std::vector<Stop>& stops) {
  Trial trial;
  const Plan plan = Planner(terrain, options).plan(stops);
  if (plan.route) {
    Polyline written;
    for (const RoutePoint& point : plan.route->points)
      written.push_back(
          {std::round(point.at.col * 1e6) / 1e6, std::round(point.at.row * 1e6) / 1e6});
    trial.cost = plan.route->total.cost;
    trial.is_simple = test::is_simple(written);
    trial.is_legal = measure(terrain, options.traveller, {written}).violations.empty();
  }
  // Each search stops where its answer could no longer matter.
  const Cell start = cell_at(stops[0].point);
  const Cell goal = cell_at(stops[1].point);
  const SearchRequest request{.seeds = {{start}},
                              .until = {.targets = {{goal}}, .max_cost = trial.cost}};
  trial.on_grid = search_tiles({terrain, options.traveller, MoveSet(80)}, request).at(goal);
  if (!plan.route) return trial;
  const SearchSpace space = analysis_space(terrain, options);
  const double by_matrix = cost_matrix(space, {stops[0]}, {stops[1]}).at(0, 0);
  const float by_surface =
      cost_surface(space, {{"", {start}}}, {.max_cost = 1.01 * by_matrix}).at(goal);
  trial.analyses = {by_matrix, std::isnan(by_surface) ? infinity : by_surface,
                    find_corridor(space, start, goal, 0).best_cost};
  return trial;
}

void report(const std::string& path, std::size_t count) {
  const Terrain bare = open_dem({path}).terrain;
  const Terrain patchy = bare.with_layer(std::make_shared<Patches>());
  const auto pairs = random_pairs(bare, count);
  std::vector<std::array<Trial, limits.size()>> ladders(count);
  share_out(count * limits.size(), [&](std::size_t job) {
    const std::size_t i = job / limits.size();
    const double limit = limits.at(job % limits.size());
    ladders[i].at(job % limits.size()) = run_trial(
        i % 4 == 1 ? patchy : bare, {{{}, limit, i % 4 == 2 ? 1.5 * limit : limit}}, pairs[i]);
  });

  int found = 0, dearer = 0, lost = 0, tangled = 0, illegal = 0, denied = 0;
  double worst_step = 0, worst_against_grid = 0;
  std::vector<double> errors;
  for (const auto& ladder : ladders) {
    double tighter = infinity;
    for (const Trial& trial : ladder) {
      if (trial.cost == infinity) {
        lost += static_cast<int>(std::min(tighter, trial.on_grid) < infinity);
        continue;
      }
      ++found;
      dearer += static_cast<int>(trial.cost > 1.02 * tighter);
      worst_step = std::max(worst_step, trial.cost / tighter - 1);
      worst_against_grid = std::max(worst_against_grid, trial.cost / trial.on_grid - 1);
      tangled += static_cast<int>(!trial.is_simple);
      illegal += static_cast<int>(!trial.is_legal);
      denied += static_cast<int>(std::ranges::contains(trial.analyses, infinity));
      for (const double cost : trial.analyses) errors.push_back(std::abs(cost / trial.cost - 1));
      tighter = std::min(tighter, trial.cost);
    }
  }
  std::ranges::sort(errors);
  const auto over_a_tenth =
      static_cast<double>(errors.end() - std::ranges::upper_bound(errors, 0.1));
  fmt::print("| {} | {} | {}; {:.1f}% | {} | {:.1f}% | {}; {} | {:.1f}%; {:.1f}%; {:.1f}% | {} |\n",
             path.substr(path.rfind('/') + 1), found, dearer, 100 * worst_step, lost,
             100 * worst_against_grid, tangled, illegal, 100 * errors.at(errors.size() / 2),
             100 * errors.back(), 100 * over_a_tenth / static_cast<double>(errors.size()), denied);
}

}  // namespace
}  // namespace switchback

int main(int argc, char** argv) try {
  for (int i = 2; i < argc; ++i) {
    switchback::report(argv[i], std::stoul(argv[1]));
    std::fflush(stdout);
  }
  return argc > 2 ? 0 : 2;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 3;
}
