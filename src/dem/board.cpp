#include "dem/board.h"

#include <fmt/format.h>

#include <sstream>

#include "text/strings.h"

namespace switchback {
namespace {

class BoardWalls final : public Layer {
 public:
  BoardWalls(GridSize size, std::vector<Obstacle> cells)
      : whole_(size.window()), cells_(std::move(cells)) {}

  [[nodiscard]] Cover read(Window window) const override {
    Cover cover;
    for_each_cell(window,
                  [&](Cell cell) { cover.obstacles.push_back(cells_[whole_.index_of(cell)]); });
    return cover;
  }

 private:
  Window whole_;
  std::vector<Obstacle> cells_;
};

/// The lines of a file that are not blank.
class Lines {
 public:
  Lines(std::string_view text, std::string path) : rest_(text), path_(std::move(path)) {}

  /// Empty at the end.
  std::string_view next() {
    while (!rest_.empty()) {
      const std::size_t end = std::min(rest_.find_first_of("\r\n"), rest_.size());
      const std::string_view line = trimmed(rest_.substr(0, end));
      rest_.remove_prefix(
          std::min(end + (rest_.substr(end).starts_with("\r\n") ? 2 : 1), rest_.size()));
      ++number_;
      if (!line.empty()) return line;
    }
    return {};
  }

  [[noreturn]] void fail(const std::string& problem) const {
    throw InputError(fmt::format("{}, line {}: {}", path_, number_, problem));
  }

  [[nodiscard]] int whole_number(std::string_view text, int least, int most,
                                 std::string_view what) const {
    const std::optional<double> value = to_number(text);
    if (!value || *value < least || *value > most || *value != std::floor(*value)) {
      fail(fmt::format("{} is {}; it must be a whole number from {} to {}", what, excerpt(text),
                       least, most));
    }
    return static_cast<int>(*value);
  }

 private:
  std::string_view rest_;
  std::string path_;
  int number_ = 0;
};

Obstacle obstacle_for(char symbol, const Lines& lines) {
  if (std::string_view(".GgSs").contains(symbol)) return Obstacle::none;
  if (std::string_view("@OoTt").contains(symbol)) return Obstacle::wall;
  if (symbol == 'W' || symbol == 'w') return Obstacle::board_water;
  lines.fail(
      fmt::format("{} is not a map symbol; use . G S for ground, @ O T for walls and W for water",
                  symbol > 0 ? excerpt({&symbol, 1}) : "a character"));
}

}  // namespace

Dem parse_board(std::string_view text, const std::string& path) {
  constexpr int longest_side = 65536;
  Lines lines(text, path);
  GridSize size;
  for (std::string line; (line = lower_case(lines.next())) != "map";) {
    if (line.starts_with("height")) {
      size.rows = lines.whole_number(line.substr(6), 1, longest_side, "the height");
    } else if (line.starts_with("width")) {
      size.cols = lines.whole_number(line.substr(5), 1, longest_side, "the width");
    } else if (!line.starts_with("type")) {
      lines.fail(
          "a Moving AI map begins with the lines 'type octile', 'height N', 'width N' and 'map'");
    }
  }
  if (size.cells() == 0) lines.fail("the header needs both a height and a width");
  std::vector<Obstacle> cells;
  for (int row = 0; row < size.rows; ++row) {
    const std::string_view line = lines.next();
    if (line.empty())
      lines.fail(fmt::format("the map ends after {} of its {} rows", row, size.rows));
    for (const char symbol : line) cells.push_back(obstacle_for(symbol, lines));
    if (std::ssize(line) != size.cols)
      lines.fail(fmt::format("the row has {} cells, not {}", line.size(), size.cols));
  }
  if (!lines.next().empty())
    lines.fail(fmt::format("the map has more than its {} rows", size.rows));

  const auto grid = std::make_shared<const Georeference>(size, std::nullopt, nullptr);
  const Terrain level(
      std::make_shared<const Elevation>(std::make_shared<LevelGround>(size, false), grid));
  return {level.with_layer(std::make_shared<BoardWalls>(size, std::move(cells))), grid, {}, true};
}

std::vector<Journey> parse_scenario(std::string_view text, GridSize board,
                                    const std::string& path) {
  Lines lines(text, path);
  std::vector<Journey> journeys;
  for (std::string_view line = lines.next(); !line.empty(); line = lines.next()) {
    if (lower_case(line).starts_with("version")) continue;
    std::istringstream stream{std::string(line)};
    std::vector<std::string> fields;
    for (std::string field; stream >> field;) fields.push_back(field);
    if (fields.size() < 9)
      lines.fail(
          "expected nine fields: bucket, map, width, height, start x and y, goal x and y, length");
    const auto from_end = fields.end() - 7;  // The map's name may hold spaces.
    if (to_number(from_end[0]) != board.cols || to_number(from_end[1]) != board.rows) {
      lines.fail(
          fmt::format("the scenario is for a map of {} by {} cells, and this one is {} by {}",
                      excerpt(from_end[0]), excerpt(from_end[1]), board.cols, board.rows));
    }
    const auto stop_at = [&](int first) {
      return Stop{centre_of({lines.whole_number(from_end[first], 0, board.cols - 1, "x"),
                             lines.whole_number(from_end[first + 1], 0, board.rows - 1, "y")})};
    };
    journeys.push_back({{}, {stop_at(2), stop_at(4)}});
  }
  return journeys;
}

}  // namespace switchback
