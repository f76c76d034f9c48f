// Times the library on terrain that is already in memory, and prints JSON.
//
//     library_bench DEM MODEL NEIGHBORS COLUMN ROW [avx2] [one-thread] [OPTION=VALUE]...
//
// With the model "cost", DEM is the raster of costs. With the word "surface" or "route", it times a
// Study's own call instead: a surface with all its cells read, or a short route.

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

std::string typed(Cell cell) { return fmt::format("row={},col={}", cell.row, cell.col); }

double surface_seconds(const Study& study, Cell start) {
  const Window whole = study.terrain().size().window();
  return median_seconds(5, [&] {
    FloatBuffer cells(whole.cells());
    read_in_parallel(study.surface({{"from", typed(start)}}).costs, whole,
                     {cells.data(), whole.cells()});
  });
}

double route_seconds(const Study& study, Cell start) {
  const Options ends{{"from", typed(start)}, {"to", typed(start + Cell{40, 30})}};
  return median_seconds(201, [&] { static_cast<void>(study.route(ends)); });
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
  for (const auto& [word, seconds] :
       {std::pair("surface", &surface_seconds), {"route", &route_seconds}}) {
    if (std::ranges::contains(words, word))
      return fmt::print("{{\"seconds\": {}}}\n", seconds(study, start));
  }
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
