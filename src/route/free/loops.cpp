#include "route/free/loops.h"

#include <unordered_map>

#include "route/free/pegging.h"
#include "terrain/segments.h"

namespace switchback {
namespace {

/// A line is held with a vertex at every cut, so that each piece lies in one square.
struct Knot {
  GridPoint at;
  bool is_bend = true;
};

/// Whether a piece crosses or touches a later one, or doubles back into the next.
bool meet(const Segment& early, const Segment& late, bool are_joined) {
  constexpr double touching = 1e-4;
  if (std::min(late.distance(early.from), early.distance(late.to)) < touching) return true;
  return !are_joined && (std::min(late.distance(early.to), early.distance(late.from)) < touching ||
                         crossing(early, late));
}

/// The part of a line that has been gone over, with its pieces by cell.
class LineSoFar {
 public:
  explicit LineSoFar(GridPoint start) : knots_{{start}} {}

  [[nodiscard]] std::size_t size() const { return knots_.size(); }
  [[nodiscard]] GridPoint at(std::size_t knot) const { return knots_[knot].at; }

  /// The last knot before the first piece that a step would meet, if the line ended at knot `last`.
  [[nodiscard]] std::optional<std::size_t> loop_by(const Segment& step, std::size_t last) const {
    std::size_t earliest = size();
    for_each_cell(cells_of(step), [&](Cell cell) {
      for (auto [piece, end] = pieces_.equal_range(cell); piece != end; ++piece) {
        const std::size_t i = piece->second;
        if (i <= last && meet({at(i - 1), at(i)}, step, i == last && step.from == at(last)))
          earliest = std::min(earliest, i);
      }
    });
    return earliest < size() ? std::optional(earliest - 1) : std::nullopt;
  }

  void add(Knot knot) {
    for_each_cell(cells_of({knots_.back().at, knot.at}),
                  [&](Cell cell) { pieces_.emplace(cell, size()); });
    knots_.push_back(knot);
  }

  void turn_at(std::size_t knot) {
    while (size() > knot + 1) {
      const GridPoint last = knots_.back().at;
      knots_.pop_back();
      for_each_cell(cells_of({knots_.back().at, last}), [&](Cell cell) {
        const auto [first, end] = pieces_.equal_range(cell);
        pieces_.erase(
            std::find_if(first, end, [&](const auto& piece) { return piece.second == size(); }));
      });
    }
    knots_.back().is_bend = true;
  }

  [[nodiscard]] Polyline bends() const {
    Polyline line;
    for (const Knot& knot : knots_) {
      if (knot.is_bend) line.push_back(knot.at);
    }
    return line;
  }

 private:
  static Window cells_of(const Segment& piece) {
    return window_of(cell_at(piece.from)).joined_with(window_of(cell_at(piece.to)));
  }
  std::vector<Knot> knots_;
  /// Each by the knot that ends it.
  std::unordered_multimap<Cell, std::size_t, GridHash> pieces_;
};

/// Puts a line, without its start, before the knots to come. The next of those is the last.
void put_ahead(const Polyline& line, std::vector<Knot>& ahead) {
  std::vector<Knot> knots;
  for (std::size_t i = 1; i < line.size(); ++i) {
    const std::size_t before = knots.size();
    for_each_piece(line[i - 1], line[i], [&](const Piece& piece) {
      knots.push_back({piece.to, false});
      return true;
    });
    if (knots.size() > before) knots.back() = {line[i]};
  }
  ahead.insert(ahead.end(), knots.rbegin(), knots.rend());
}

}  // namespace

Polyline without_loops(const Terrain& terrain, const Traveller& traveller, Polyline line,
                       const Control& control) {
  // The first tries at a loop leave it out, each from further back. The later ones keep its start.
  constexpr std::size_t shortcuts = 12;
  constexpr std::size_t most_tries = 2 * shortcuts;
  LineSoFar done(line.front());
  std::vector<Knot> ahead;
  put_ahead(line, ahead);
  bool is_mended = false;
  std::size_t tries = 0;
  std::size_t last_loop = 0;
  while (!ahead.empty()) {
    const std::size_t last = done.size() - 1;
    const std::optional<std::size_t> loop = done.loop_by({done.at(last), ahead.back().at}, last);
    if (loop && *loop > last_loop + 2 * shortcuts) std::tie(last_loop, tries) = std::pair(*loop, 0);
    if (!loop || tries == most_tries) {
      done.add(ahead.back());
      ahead.pop_back();
      continue;
    }
    const bool is_shortcut = tries < shortcuts;
    const std::size_t from =
        is_shortcut ? *loop - std::min(*loop, tries) : last - std::min(last, tries - shortcuts);
    const std::size_t to = ahead.size() - 1 - std::min(tries, ahead.size() - 1);
    const auto meets_line = [&](GridPoint start, GridPoint end) {
      return done.loop_by({start, end}, from).has_value();
    };
    const auto least = [](GridPoint /*at*/, double /*height*/, double bound) { return bound; };
    const double cell_cost =
        MetricReader(terrain.elevation()).at(done.at(from)).cell_size() * traveller.model.pace(0);
    Pegged way = peg_line(
        terrain, traveller,
        {done.at(from), ahead[to].at, least, 0.3, 100, 200 * cell_cost, true, meets_line}, control);
    ++tries;
    if (!way.arrives) continue;
    way.line.points.back() = ahead[to].at;
    done.turn_at(from);
    ahead.resize(to);
    put_ahead(way.line.points, ahead);
    is_mended = true;
  }
  return is_mended ? done.bends() : line;
}

}  // namespace switchback
