#include "route/free/refine.h"

#include <numeric>
#include <queue>

#include "base/parallel.h"
#include "terrain/segments.h"

namespace switchback {
namespace {

struct Vertex {
  GridPoint at;
  double onward_cost = 0;  ///< Of the leg to the next vertex.
};
using Vertices = std::vector<Vertex>;

double cost_of(const Vertices& line) {
  return std::accumulate(line.begin(), line.end(), 0.0,
                         [](double sum, const Vertex& vertex) { return sum + vertex.onward_cost; });
}

/// Drops vertices: first all that cost nothing to drop, then the sharpest turns for the price.
class TurnRemover {
 public:
  TurnRemover(Pricer& pricer, Vertices& line, double budget)
      : pricer_(&pricer), line_(&line), links_(line.size()), budget_(budget) {
    for (int i = 0; i < std::ssize(line); ++i) links_[i] = {i - 1, i + 1};
  }

  void run(const Control& control) {
    Vertices& line = *line_;
    for (int i = 0; i < std::ssize(line); ++i) make_offer(i);
    while (!offers_.empty()) {
      control.check();
      const Offer offer = offers_.top();
      offers_.pop();
      const Link link = links_[offer.vertex];
      if (offer.version != link.version || offer.extra > budget_) continue;
      budget_ -= std::max(offer.extra, 0.0);
      line[link.previous].onward_cost = offer.shortcut;
      links_[link.previous].next = link.next;
      links_[link.next].previous = link.previous;
      ++links_[offer.vertex].version;
      make_offer(link.previous);
      make_offer(link.next);
    }
    Vertices kept;
    for (int i = 0; i < std::ssize(line); i = links_[i].next) kept.push_back(line[i]);
    line = std::move(kept);
  }

 private:
  struct Link {
    int previous = 0;
    int next = 0;
    int version = 0;
  };
  struct Offer {
    double order, extra, shortcut;
    int vertex, version;
    friend bool operator<(const Offer& a, const Offer& b) { return a.order > b.order; }
  };

  void make_offer(int vertex) {
    const Vertices& line = *line_;
    Link& link = links_[vertex];
    if (link.previous < 0 || link.next == std::ssize(line)) return;
    ++link.version;
    const GridPoint from = line[link.previous].at;
    const GridPoint at = line[vertex].at;
    const GridPoint to = line[link.next].at;
    const double both = line[link.previous].onward_cost + line[vertex].onward_cost;
    const double now = both * (1 + 1e-7);
    // A vertex along a straight leg changes nothing.
    const bool is_straight = cross(at - from, to - at) == 0 && Metric{}.dot(at - from, to - at) > 0;
    const double shortcut =
        is_straight ? both : pricer_->cautious_leg_cost(from, to, now + budget_);
    if (shortcut == infinity) return;
    const double extra = shortcut - now;
    // Short legs merge first, or one long leg would be priced again for every vertex it absorbs.
    const double order = extra <= 0 ? -1 / (1 + grid_length(to - from))
                                    : extra / (0.2 + Metric{}.angle(at - from, to - at));
    if (!std::isnan(order)) offers_.push({order, extra, shortcut, vertex, link.version});
  }

  Pricer* pricer_;
  Vertices* line_;
  std::vector<Link> links_;
  std::priority_queue<Offer> offers_;
  double budget_;
};

GridPoint unit(GridPoint offset) { return offset * (1 / std::max(grid_length(offset), 1e-9)); }

/// Tries moving a vertex `step` cells across the line and along it, and goes on while that pays.
void nudge(Pricer& pricer, Vertex& before, Vertex& vertex, GridPoint after, double step) {
  constexpr int most_steps = 6;
  const auto try_moving = [&](GridPoint by) {
    const GridPoint to = snapped(vertex.at + by);
    const double now = (before.onward_cost + vertex.onward_cost) * (1 - 1e-7);
    const double in = pricer.cautious_leg_cost(before.at, to, now);
    const double out = in < now ? pricer.cautious_leg_cost(to, after, now - in) : infinity;
    if (!(in + out < now)) return false;
    before.onward_cost = in;
    vertex = {to, out};
    return true;
  };
  const GridPoint along = unit(unit(vertex.at - before.at) + unit(after - vertex.at));
  for (const GridPoint axis : {GridPoint{-along.row, along.col}, along}) {
    for (const double way : {step, -step}) {
      int steps = 0;
      while (steps < most_steps && try_moving(axis * (way * (1 + steps)))) ++steps;
      if (steps > 0) break;
    }
  }
}

/// Sections have a fixed size and keep their ends, so they can run on any number of threads. The
/// ends shift from one step size to the next.
void nudge_all(const Terrain& terrain, const Traveller& traveller, Vertices& line,
               std::initializer_list<double> steps, const Control& control) {
  constexpr std::size_t section = 48;
  std::size_t shift = 0;
  for (const double step : steps) {
    share_out((line.size() + shift) / section + 1, [&](std::size_t index) {
      Pricer pricer(terrain, traveller);
      const std::size_t first = std::max(index * section, shift) - shift;
      const std::size_t last = std::min((index + 1) * section - shift, line.size() - 1);
      for (std::size_t i = first + 1; i < last; ++i) {
        control.check();
        nudge(pricer, line[i - 1], line[i], line[i + 1].at, step);
      }
    });
    shift = section / 2 - shift;
  }
}

}  // namespace

PricedLine refine(const Terrain& terrain, const Traveller& traveller, const Polyline& line,
                  double budget, const Control& control) {
  Pricer pricer(terrain, traveller);
  Vertices vertices;
  for (std::size_t i = 0; i < line.size(); ++i) {
    if (i + 1 == line.size()) {
      vertices.push_back({line[i]});
    } else if (line[i] != line[i + 1] || i == 0) {
      vertices.push_back({line[i], pricer.leg_cost(line[i], line[i + 1])});
    }
  }
  TurnRemover(pricer, vertices, budget).run(control);
  nudge_all(terrain, traveller, vertices, {0.4, 0.15}, control);
  TurnRemover(pricer, vertices, 0).run(control);

  PricedLine refined{{}, cost_of(vertices)};
  for (const Vertex& vertex : vertices) refined.points.push_back(vertex.at);
  return refined;
}

}  // namespace switchback
