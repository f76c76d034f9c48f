// Feeds text to the parsers that we wrote. Each must return something usable or throw InputError.
// SWITCHBACK_PARSER picks one; by default all run. Without libFuzzer, it replays the files given.

#include <cstdlib>
#include <fstream>
#include <functional>
#include <iterator>
#include <map>

#include "dem/board.h"
#include "gis/table.h"
#include "switchback/layers/standards.h"
#include "switchback/layers/tables.h"
#include "switchback/terrain/ground.h"
#include "switchback/text/quantities.h"
#include "switchback/text/recipe.h"
#include "switchback/text/typed_point.h"

namespace switchback {
namespace {

using Parse = std::function<bool(std::string_view)>;

/// Each returns whether its result is usable.
const std::multimap<std::string, Parse> parsers{
    {"point",
     [](auto text) {
       return std::isfinite(parse_point(text).value_or(TypedPoint{}).x) &&
              std::isfinite(parse_point(text).value_or(TypedPoint{}).y);
     }},
    {"quantity", [](auto text) { return parse_grade(text, "x") >= 0; }},
    {"quantity", [](auto text) { return std::isfinite(parse_height(text, "x")); }},
    {"quantity", [](auto text) { return parse_speed(text, "x") > 0; }},
    {"quantity",
     [](auto text) { return !format_cost(parse_costs(text, "s", "x").back(), "s").empty(); }},
    {"quantity", [](auto text) { return parse_size(text, "x") > 0; }},
    {"quantity", [](auto text) { return std::isnormal(parse_factor(text, "x")); }},
    {"quantity", [](auto text) { return parse_percent(text, "x") >= 0; }},
    {"standard", [](auto text) { return parse_standard(text, "s").max_climb > 0; }},
    {"board",
     [](auto text) {
       const Terrain board = parse_board(text, "b").terrain;
       return Ground(board).obstacle({board.size().cols - 1, board.size().rows - 1}) !=
              Obstacle::hole;
     }},
    {"recipe",
     [](auto text) {
       const std::optional<Recipe> recipe = Recipe::parse(text);
       return !recipe || Recipe::parse(recipe->text()) == recipe;
     }},
    {"scenario",
     [](auto text) {
       return std::ranges::all_of(parse_scenario(text, {9, 5}, "s"), [](const Journey& journey) {
         return GridSize{9, 5}.contains(journey.stops.at(0).point) &&
                GridSize{9, 5}.contains(journey.stops.at(1).point);
       });
     }},
    {"table", [](auto text) { return std::isnormal(parse_speed_table(text, "t").pace(0)); }},
    {"table", [](auto text) { return ClassTable(text, "t").least_factor() > 0; }},
    {"table",
     [](auto text) {
       const Table table(text, "t", {{"lon"}, {"lat"}});
       return std::ranges::all_of(table.rows(), [&](const Table::Row& row) {
         return row.cells.size() > table.column({"lat"});
       });
     }},
};

void try_parsers(std::string_view text) {
  static const char* const chosen = std::getenv("SWITCHBACK_PARSER");
  for (const auto& [name, parse] : parsers) {
    try {
      if ((chosen == nullptr || name == chosen) && !parse(text)) std::abort();
    } catch (const InputError&) {  // NOLINT(*-empty-catch)
      // A clear refusal is a right answer.
    }
  }
}

}  // namespace
}  // namespace switchback

#ifdef SWITCHBACK_LIBFUZZER
extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  switchback::try_parsers({bytes, size});
  return 0;
}
#else
int main(int argc, char** argv) {
  for (int i = 1; i < argc; ++i) {
    std::ifstream file(argv[i], std::ios::binary);
    switchback::try_parsers(std::string(std::istreambuf_iterator<char>(file), {}));
  }
  return argc > 1 ? 0 : 1;
}
#endif
