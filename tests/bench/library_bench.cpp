// Times the library on terrain that is already in memory, and prints JSON.
//
//     library_bench DEM MODEL NEIGHBORS COLUMN ROW [avx2] [one-thread] [OPTION=VALUE]...
//
// With the model "cost", DEM is the raster of costs. With the word "study", it times a Study's own
// calls instead: a surface with all its cells read, and a short route.

#include <fmt/format.h>
#include <hwy/targets.h>

#include <chrono>

#include "switchback/search/tile_search.h"
#include "switchback/switchback.h"

namespace switchback {
namespace {

double median_seconds(int runs, const std::function<void()>& work) {
  work();  // Reads the terrain.
  std::vector<double> seconds(runs);
  for (double& taken : seconds) {
    const auto start = std::chrono::steady_clock::now();
    work();
    taken = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }
  std::ranges::sort(seconds);
  return seconds[seconds.size() / 2];
}

void time_calls(const Study& study, Cell start) {
  const auto typed = [](Cell cell) { return fmt::format("row={},col={}", cell.row, cell.col); };
  const Window whole = study.terrain().size().window();
  const double surface = median_seconds(9, [&] {
    FloatBuffer cells(whole.cells());
    read_in_parallel(study.surface({{"from", typed(start)}}).costs, whole,
                     {cells.data(), whole.cells()});
  });
  const Options ends{{"from", typed(start)}, {"to", typed(start + Cell{40, 30})}};
  const double route = median_seconds(501, [&] { static_cast<void>(study.route(ends)); });
  fmt::print(R"({{"surface": {}, "route": {}}})"
             "\n",
             surface, route);
}

void time_field(const std::vector<std::string>& words) {
  StudySpec spec{{words.at(0)},
                 {{"model", words.at(1)}, {"max_slope", "90deg"}, {"allow_sea", "true"}}};
  if (words.at(1) == "cost") spec = {{}, {{"cost", words.at(0)}, {"cost_unit", "s/m"}}};
  for (const std::string& word : words) {
    if (const std::size_t sign = word.find('='); sign != std::string::npos)
      spec.options.add(word.substr(0, sign), word.substr(sign + 1));
  }
  const Study study(spec);
  const Cell start{std::stoi(words.at(3)), std::stoi(words.at(4))};
  if (std::ranges::contains(words, "study")) return time_calls(study, start);
  const Terrain& terrain = study.terrain();
  const SearchSpace space(terrain, study.options().traveller, MoveSet(std::stoi(words.at(2))));
  const SearchRequest request{.seeds = {{start}}};
  const CostField first = search_tiles(space, request);
  const double seconds = median_seconds(7, [&] { search_tiles(space, request); });
  fmt::print(
      R"({{"seconds": {:.5f}, "cost_at_centre": {}, "tiles": {}, "visits": {}, "sweeps": {}}})"
      "\n",
      seconds, std::min(first.at({terrain.size().cols / 2, terrain.size().rows / 2}), 1e300),
      first.counters.tiles_reached, first.counters.tile_visits, first.counters.sweeps);
}

}  // namespace
}  // namespace switchback

int main(int argc, char** argv) try {
  const std::vector<std::string> words(argv + 1, argv + argc);
  if (std::ranges::contains(words, "avx2"))
    hwy::DisableTargets(HWY_AVX2 - 1);  // Wider ones have lower bits.
  if (std::ranges::contains(words, "one-thread")) {
    switchback::with_threads(1, [&] { switchback::time_field(words); });
  } else {
    switchback::time_field(words);
  }
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
