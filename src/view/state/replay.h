#pragma once

#include <map>

#include "switchback/view/viewer.h"
#include "view/scene/cell_wash.h"
#include "view/state/editor.h"

namespace switchback::view {

/// Plays back A* over cells, from the editor's start to its goal.
class Replay {
 public:
  struct Choice {
    int neighbors = 8;
    CornerRule corners = CornerRule::never;
    ReplayOptions options;

    [[nodiscard]] MoveSet moves() const {
      return MoveSet(neighbors, neighbors == 8 ? corners : CornerRule::never);
    }
    /// "8, never, octile, higher g".
    [[nodiscard]] std::string name() const;
  };
  struct Score {
    std::int64_t expanded = 0;
    double cost = infinity;
    bool can_overestimate = false;
  };
  static constexpr Color open_color{70, 200, 110, 200};
  static constexpr Color closed_color{110, 160, 235, 185};
  static constexpr Color current_color{255, 70, 50, 255};
  static constexpr Color path_color{255, 205, 40, 255};

  Choice choice;
  bool playing = false;
  float cells_per_second = 20;

  /// Records the search again, and then skips `steps` of it. With `every_heuristic`, scores them
  /// all.
  void restart(const Editor& editor, std::int64_t steps = 0, bool every_heuristic = false);
  /// Takes a finished recording, and plays on. Returns true if the picture changed.
  bool update(const Editor& editor, double seconds);
  /// Starts again if it had ended.
  void toggle_playing();
  /// A step expands a cell or, once the goal is reached, traces a cell of the path back.
  void seek(std::int64_t step);

  [[nodiscard]] bool is_busy() const { return job_.busy(); }
  [[nodiscard]] const std::string& problem() const { return problem_; }
  [[nodiscard]] std::int64_t step() const { return step_; }
  [[nodiscard]] std::int64_t steps() const {
    return expansions() + std::ssize(recording_.path.cells);
  }
  [[nodiscard]] std::int64_t expansions() const { return recording_.path.counters.cells_expanded; }
  [[nodiscard]] std::int64_t open_count() const { return open_count_; }
  /// The runs since the last edit, by name.
  [[nodiscard]] const std::map<std::string, Score>& scores() const { return scores_; }
  [[nodiscard]] const CellWash& wash() const { return wash_; }
  /// The cell's g and h so far; null if it has not been reached.
  [[nodiscard]] const SearchReplay::Event* state_of(Cell cell) const;

 private:
  struct Recorded {
    SearchReplay recording;
    std::map<std::string, Score> scores;
  };
  void rewind();
  void take_step();

  SearchReplay recording_;
  std::map<std::string, Score> scores_;
  std::string problem_;
  int revision_ = -1;
  std::int64_t wanted_step_ = 0;
  std::int64_t step_ = 0;
  double step_owed_ = 0;
  std::size_t next_event_ = 0;
  std::int64_t open_count_ = 0;
  std::optional<Cell> current_;
  Window window_;
  std::vector<int> last_opened_;  ///< For each cell of the window: an event, or -1.
  CellWash wash_;
  LatestJob<Recorded> job_;
};

}  // namespace switchback::view
