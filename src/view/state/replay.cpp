#include "view/state/replay.h"

#include <fmt/format.h>

#include "switchback/route/stops.h"

namespace switchback::view {

std::string Replay::Choice::name() const {
  return fmt::format(
      "{}{}, {}, {}", neighbors,
      neighbors == 8 ? fmt::format(" {}", row_of(corner_rules, corners).label()) : "",
      row_of(heuristics, options.heuristic).label(), row_of(tie_rules, options.ties).label());
}

void Replay::restart(const Editor& editor, std::int64_t steps, bool every_heuristic) {
  if (std::exchange(revision_, editor.revision()) != editor.revision()) scores_.clear();
  wanted_step_ = steps;
  job_.request([terrain = editor.terrain(), options = editor.options(), stops = editor.stops(),
                chosen = choice, every_heuristic](const Control& control) {
    if (stops.size() < 2) throw InputError("Set a start and a goal to watch the search.");
    std::vector<Stop> ends{stops.front(), stops.back()};
    std::vector<std::string> notes;
    const SearchSpace space(place_stops(terrain, ends, options.snap_m, notes), options.traveller,
                            chosen.moves());
    Recorded recorded;
    for (const auto& row : heuristics) {
      const std::optional<Norm> heuristic = row.value;
      if (heuristic != chosen.options.heuristic && !every_heuristic) continue;
      Choice tried = chosen;
      tried.options.heuristic = heuristic;
      SearchReplay run = record_search(space, cell_at(ends[0].point), cell_at(ends[1].point),
                                       tried.options, control);
      recorded.scores[tried.name()] = {run.path.counters.cells_expanded, run.path.cost,
                                       can_overestimate(tried.options, space.moves())};
      if (heuristic == chosen.options.heuristic) recorded.recording = std::move(run);
    }
    return recorded;
  });
}

bool Replay::update(const Editor& editor, double seconds) {
  if (revision_ != editor.revision())
    restart(editor, step_ > 0 && step_ == steps() ? std::numeric_limits<std::int64_t>::max() : 0);
  if (auto outcome = job_.take()) {
    Recorded recorded = std::move(outcome->result).value_or(Recorded{});
    problem_ = outcome->error;
    recording_ = std::move(recorded.recording);
    scores_.merge(recorded.scores);
    window_ = {};
    for (const SearchReplay::Event& event : recording_.events)
      window_ = window_.joined_with(window_of(event.cell));
    wash_ = window_.empty() ? CellWash() : CellWash(window_);
    cells_per_second = std::max(cells_per_second, static_cast<float>(steps()) / 60);
    rewind();
    seek(wanted_step_);
    return true;
  }
  if (!playing || job_.busy()) return false;
  step_owed_ += seconds * cells_per_second;
  const double whole = std::floor(step_owed_);
  step_owed_ -= whole;
  seek(step_ + static_cast<std::int64_t>(whole));
  playing = step_ < steps();
  return true;
}

void Replay::toggle_playing() {
  if (step_ == steps()) rewind();
  playing = !playing;
}

void Replay::seek(std::int64_t step) {
  step = std::clamp<std::int64_t>(step, 0, steps());
  if (step < step_) rewind();
  while (step_ < step) take_step();
}

void Replay::rewind() {
  step_ = open_count_ = 0;
  next_event_ = 0;
  current_.reset();
  last_opened_.assign(window_.cells(), -1);
  wash_.clear();
}

void Replay::take_step() {
  if (const std::optional<Cell> last = std::exchange(current_, std::nullopt))
    wash_.set(*last, closed_color);
  if (++step_ > expansions()) return wash_.set(recording_.path.cells[steps() - step_], path_color);
  for (; next_event_ < recording_.events.size(); ++next_event_) {
    const SearchReplay::Event& event = recording_.events[next_event_];
    if (event.closes && current_) break;
    if (event.closes) {
      current_ = event.cell;
      --open_count_;
    } else if (std::exchange(last_opened_[window_.index_of(event.cell)],
                             static_cast<int>(next_event_)) < 0) {
      ++open_count_;
    }
    wash_.set(event.cell, event.closes ? current_color : open_color);
  }
}

const SearchReplay::Event* Replay::state_of(Cell cell) const {
  const int event = window_.contains(cell) ? last_opened_[window_.index_of(cell)] : -1;
  return event < 0 ? nullptr : &recording_.events[event];
}

}  // namespace switchback::view
