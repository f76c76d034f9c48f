#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "any_of.h"
#include "reference.h"
#include "switchback/analysis/matrix.h"
#include "switchback/analysis/surface.h"
#include "switchback/base/resources.h"
#include "switchback/search/cell_search.h"
#include "switchback/search/tile_search.h"
#include "trails/trail_pricer.h"

namespace switchback::test {
namespace {

/// Wandering lines, some of which leave the grid; every fourth is a bridge or a tunnel if `mixed`.
std::vector<Way> random_ways(unsigned seed, GridSize size, int count, bool mixed = true) {
  std::mt19937 generator(seed);
  const auto uniform = [&](double low, double high) {
    return std::uniform_real_distribution(low, high)(generator);
  };
  std::vector<Way> ways(count);
  for (int i = 0; i < count; ++i) {
    Polyline& line = ways[i].points;
    line = {{uniform(0, size.cols - 1), uniform(0, size.rows - 1)}};
    if (mixed && i % 4 == 3) {
      line = {ways[i - 1].points.back()};
      ways[i].passage = i % 8 == 3 ? Passage::bridge : Passage::tunnel;
    }
    const double step = uniform(0.2, 5);
    for (double angle = uniform(0, 7); line.size() < 12; angle += uniform(-0.9, 0.9))
      line.push_back(line.back() + GridPoint{std::cos(angle), std::sin(angle)} * step);
  }
  return ways;
}

Terrain with_ways(const Terrain& terrain, std::vector<Way> ways, double off_trail = 5.0 / 3,
                  bool stay_on = false) {
  return terrain.with_trails(
      {std::make_shared<TrailNetwork>(terrain.elevation(), std::move(ways)), off_trail, stay_on});
}

/// The cells, and after them the nodes, with every arc written out.
class JoinedGraph {
 public:
  JoinedGraph(const World& world, const Terrain& terrain, const Traveller& traveller, int reach)
      : world_(&world), arcs_(world.heights.size() + terrain.trails().network->node_count()) {
    const double off_trail = terrain.trails().off_trail;
    for_each_cell(world.size.window(), [&](Cell cell) {
      for_each_cell(window_of({}).grown(reach), [&](Cell step) {
        if (std::gcd(step.col, step.row) == 1 && world.is_open(cell + step))
          add({cell}, {cell + step},
              off_trail * world.move_cost(cell, step, traveller, CornerRule::never));
      });
    });
    TrailPricer links(terrain, traveller);
    Pricer legs(terrain.with_trails({nullptr, 1}), traveller);
    const TrailNetwork& network = links.network();
    for (int node = 0; node < network.node_count(); ++node) {
      const GridPoint place = network.node(node).place;
      for (const int link : network.stations_at(node)) {
        if (!network.is_link(link)) continue;
        add({{}, node}, {{}, network.station(link + 1).node}, links.link_costs(link)[0]);
        add({{}, network.station(link + 1).node}, {{}, node}, links.link_costs(link)[1]);
      }
      if (network.node(node).passage != Passage::trail || !world.is_open(cell_at(place))) continue;
      for_each_cell({floor_to_int(place.col), floor_to_int(place.row), 2, 2}, [&](Cell cell) {
        if (!world.is_open(cell)) return;
        std::array costs{off_trail * legs.cautious_leg_cost(place, centre_of(cell)),
                         off_trail * legs.cautious_leg_cost(centre_of(cell), place)};
        if (std::min(costs[0], costs[1]) < infinity)
          costs = on_trail(links, node, cell).value_or(costs);
        add({{}, node}, {cell}, costs[0]);
        add({cell}, {{}, node}, costs[1]);
      });
    }
  }

  [[nodiscard]] std::size_t index(Place place) const {
    return place.is_node() ? world_->heights.size() + place.node : world_->index(place.cell);
  }

  [[nodiscard]] std::vector<double> dijkstra(Place seed, Direction direction) const {
    std::vector<double> costs(arcs_.size(), infinity);
    std::set<std::pair<double, std::size_t>> open{{costs[index(seed)] = 0, index(seed)}};
    while (!open.empty()) {
      const auto [cost, at] = open.extract(open.begin()).value();
      for (const auto& [next, step] : arcs_[at].at(static_cast<int>(direction))) {
        if (cost + step < costs[next]) open.emplace(costs[next] = cost + step, next);
      }
    }
    return costs;
  }

 private:
  /// A join that lies on a link is priced as a part of that.
  std::optional<std::array<double, 2>> on_trail(TrailPricer& links, int node, Cell cell) const {
    const TrailNetwork& network = links.network();
    const GridPoint place = network.node(node).place;
    const GridPoint leg = centre_of(cell) - place;
    const double metres = std::hypot(leg.col * world_->col_metres, leg.row * world_->row_metres);
    for (const int station : network.stations_at(node)) {
      for (const int back : {1, 0}) {
        const int link = station - back;
        if (!network.is_link(link) || network.way(link).is_structure()) continue;
        const auto shape = network.shape(link);
        const auto costs = links.link_costs(link);
        const double share = metres / network.length_m(link);
        if (costs[0] + costs[1] < infinity &&
            grid_distance(centre_of(cell), place, shape[back == 1 ? shape.size() - 2 : 1]) <= 0.005)
          return std::array{share * costs.at(back), share * costs.at(1 - back)};
      }
    }
    return std::nullopt;
  }

  void add(Place from, Place to, double cost) {
    if (cost == infinity) return;
    arcs_[index(from)][0].emplace_back(index(to), cost);
    arcs_[index(to)][1].emplace_back(index(from), cost);
  }

  const World* world_;
  std::vector<std::array<std::vector<std::pair<std::size_t, double>>, 2>> arcs_;
};

RC_GTEST_PROP(Trails, BothSearchesMatchOneDijkstraOverTheJoinedGraph, ()) {
  const double least_friction = any_of(0, 1) == 0 ? 1 : 0.4;
  const GridSize size{any_of(10, 90), any_of(10, 70)};
  const World world = World::random(any_of(0, 1 << 30), size, any_of(0, 2) * 0.04, least_friction,
                                    least_friction == 1 ? 1 : 2);
  const Terrain terrain =
      with_ways(world.terrain(), random_ways(any_of(0, 1 << 30), size, any_of(1, 24)),
                std::array{0.8, 5.0 / 3, 20.0}.at(any_of(0, 2)));
  const Traveller traveller{CostModel::named(any_of(0, 1) == 0 ? "tobler" : "wheeled"),
                            any_of(0, 1) == 0 ? infinity : 0.1234};
  const int reach = any_of(1, 2);
  const SearchSpace space(terrain, traveller, MoveSet(8 * reach));
  const TrailNetwork& network = *terrain.trails().network;
  const auto any_terminal = [&] {
    const int node = any_of(-network.node_count(), network.node_count() - 1);
    return node < 0 ? Terminal{world.open_cell(any_of(0, 1 << 20))}
                    : Terminal{cell_at(network.node(node).place), 0, node};
  };
  SearchRequest request{.seeds = {any_terminal()},
                        .direction = static_cast<Direction>(any_of(0, 1))};
  const JoinedGraph graph(world, terrain, traveller, reach);
  const std::vector<double> truth = graph.dijkstra(request.seeds[0].place(), request.direction);

  const CostField field = search_tiles(space, request);
  for_each_cell(size.window(),
                [&](Cell cell) { RC_ASSERT(agree(field.at(cell), truth[graph.index({cell})])); });
  for (int node = 0; node < network.node_count(); ++node) {
    const Place place{cell_at(network.node(node).place), node};
    RC_ASSERT(agree(field.of(place), truth[graph.index(place)]));
  }
  request.until.targets = {any_terminal()};
  const double best = truth[graph.index(request.until.targets[0].place())];
  RC_ASSERT(agree(search_cells(space, request).cost, best));
  RC_ASSERT(
      agree(trace_path(space, search_tiles(space, request), request.until.targets).cost, best));
  RC_ASSERT(agree(search_from_both_ends(space, request).cost, best));
}

// These count the climb, though the step between a trail and the ground is free.
RC_GTEST_PROP(Trails, SearchesInFreeDirectionsThatMeetLoseNothingThatMatters, ()) {
  const GridSize size{any_of(270, 330), any_of(20, 90)};
  World world = World::random(any_of(0, 1 << 30), size, 0);
  const double tilt = any_of(-30, 30) / 10.0;
  for_each_cell(size.window(), [&](Cell cell) {
    world.heights[world.index(cell)] += static_cast<float>(tilt * cell.col);
  });
  const Terrain terrain =
      with_ways(world.terrain(), random_ways(any_of(0, 1 << 30), size, any_of(1, 60)),
                any_of(0, 1) == 0 ? 1 : 5.0 / 3);
  const SearchSpace space = SearchSpace::free(terrain, {}, 16);
  SearchRequest request{{{{0, any_of(0, size.rows - 1)}}}, static_cast<Direction>(any_of(0, 1))};
  const CostField whole = search_tiles(space, request);
  request.until.targets = {{{size.cols - 1, any_of(0, size.rows - 1)}}};
  RC_ASSERT(
      agree(search_from_both_ends(space, request).cost, whole.least_at(request.until.targets)));
}

RC_GTEST_PROP(Trails, WaysAreConnectedExactlyWhereTheyMeet, ()) {
  const Terrain level = terrain_of({200, 200}, 1000, [](int, int) { return 0; });
  std::vector<Way> ways = random_ways(any_of(0, 1 << 30), {70, 70}, any_of(2, 30), false);
  for (Way& way : ways) {
    for (GridPoint& point : way.points) point = point + GridPoint{60, 60};
  }
  const auto side = [](GridPoint a, GridPoint b, GridPoint c) {
    return (b.col - a.col) * (c.row - a.row) > (b.row - a.row) * (c.col - a.col);
  };
  const auto meet = [&](const Polyline& a, const Polyline& b) {
    for (std::size_t i = 1; i < a.size(); ++i) {
      for (std::size_t j = 1; j < b.size(); ++j) {
        const bool crosses = side(a[i - 1], a[i], b[j - 1]) != side(a[i - 1], a[i], b[j]) &&
                             side(b[j - 1], b[j], a[i - 1]) != side(b[j - 1], b[j], a[i]);
        if (crosses || std::min({grid_distance(a.front(), b[j - 1], b[j]),
                                 grid_distance(a.back(), b[j - 1], b[j]),
                                 grid_distance(b.front(), a[i - 1], a[i]),
                                 grid_distance(b.back(), a[i - 1], a[i])}) < 1.5e-3)
          return true;
      }
    }
    return false;
  };
  std::vector<std::size_t> reached{0};
  for (std::size_t i = 0; i < reached.size(); ++i) {
    for (std::size_t other = 0; other < ways.size(); ++other) {
      if (!std::ranges::contains(reached, other) &&
          meet(ways[reached[i]].points, ways[other].points))
        reached.push_back(other);
    }
  }
  std::vector<Stop> ends;
  ends.reserve(ways.size());
  for (const Way& way : ways) ends.push_back({way.points.back()});
  const CostMatrix matrix =
      cost_matrix({with_ways(level, ways, 2, true), {}, MoveSet(8)}, {ends[0]}, ends);
  for (std::size_t way = 0; way < ways.size(); ++way)
    RC_ASSERT((matrix.at(0, way) < infinity) == (std::ranges::contains(reached, way)));
}

RC_GTEST_PROP(Trails, ARouteIsLegalAndCostsWhatTheMatrixAndMeasureSay, ()) {
  const GridSize size{any_of(10, 60), any_of(10, 60)};
  const World world = World::random(any_of(0, 1 << 30), size, any_of(0, 1) * 0.03, 1, any_of(1, 2));
  const Terrain terrain =
      with_ways(world.terrain(), random_ways(any_of(0, 1 << 30), size, any_of(1, 24)), 2.5,
                any_of(0, 3) == 0);
  RouteOptions options{{{}, any_of(0, 2) == 0 ? 0.12 : infinity}, 16};
  const std::vector<Stop> stops{{centre_of(world.open_cell(any_of(0, 1 << 20)))},
                                {centre_of(world.open_cell(any_of(0, 1 << 20)))}};
  RC_PRE(stops[0].point != stops[1].point);
  const double on_grid =
      cost_matrix(analysis_space(terrain, options), {stops[0]}, {stops[1]}).at(0, 0);
  for (const std::optional<int> neighbors : {std::optional(16), std::optional<int>()}) {
    options.neighbors = neighbors;
    const Plan plan = Planner(terrain, options).plan(stops);
    RC_ASSERT(plan.route || on_grid == infinity || (!neighbors && terrain.trails().stay_on));
    if (!plan.route) continue;
    const Route& route = *plan.route;
    RC_ASSERT(route.violations.empty());
    if (neighbors) RC_ASSERT(agree(route.total.cost, on_grid, 1e-3));
    if (!neighbors && !terrain.trails().stay_on) RC_ASSERT(route.total.cost <= 1.02 * on_grid);
    Polyline written;
    for (const RoutePoint& point : route.points)
      written.push_back(
          {std::round(point.at.col * 1e5) / 1e5, std::round(point.at.row * 1e5) / 1e5});
    RC_ASSERT(
        agree(measure(terrain, options.traveller, {written}).total.cost, route.total.cost, 1e-3));
    const double net_rise = route.points.back().height_m - route.points.front().height_m;
    RC_ASSERT(std::abs(route.total.ascent_m - route.total.descent_m - net_rise) < 1e-6);
  }
}

TEST(Trails, ALegThatLiesOnATrailCostsWhatTheTrailDoes) {
  const Terrain level = terrain_of({24, 12}, 10, [](int, int) { return 0; });
  const RouteOptions options{{CostModel::named("distance")}, 4};
  const auto expect_metres = [&](double trail_row, bool stays, Cell from, Cell to, double metres) {
    const Terrain terrain = with_ways(level, {{{{0.5, trail_row}, {20.5, trail_row}}}}, 100, stays);
    const std::vector<Stop> stops{{centre_of(from)}, {centre_of(to)}};
    EXPECT_NEAR(Planner(terrain, options).plan(stops).route.value().total.cost, metres, 1e-2);
    EXPECT_NEAR(cost_matrix(analysis_space(terrain, options), {stops[0]}, {stops[1]}).at(0, 0),
                metres, 1e-2);
  };
  // The trail runs through centres, with its nodes between them.
  expect_metres(5, false, {2, 3}, {15, 7}, 100 * 20 + 130 + 100 * 20);
  expect_metres(5.007, true, {2, 5}, {15, 5}, 130);
}

TEST(Trails, AJoinAlongATrailIsKeptAndOneUnderABridgeIsNoTrail) {
  const Terrain level = terrain_of({24, 12}, 10, [](int, int) { return 0; });
  const auto cost = [&](const std::vector<Way>& ways, std::optional<int> neighbors,
                        GridPoint goal) {
    const RouteOptions options{{CostModel::named("distance")}, neighbors};
    const Terrain terrain = with_ways(level, ways, 100);
    const Route route = Planner(terrain, options).plan({{{1, 5}}, {goal}}).route.value();
    if (neighbors) {
      EXPECT_NEAR(cost_matrix(analysis_space(terrain, options), {{{1, 5}}}, {{goal}}).at(0, 0),
                  route.total.cost, 0.01);
    }
    return route.total.cost;
  };
  EXPECT_NEAR(cost({{{{0.5, 5}, {20.5, 5}}}}, std::nullopt, {15, 9}), 140 + 100 * 40, 0.5);
  EXPECT_NEAR(
      cost({{{{0.5, 5}, {14.5, 5}}}, {{{14.5, 5}, {20.5, 5}}, "", Passage::bridge}}, 4, {15, 5}),
      135 + 100 * 5, 0.01);
}

TEST(Trails, AStraightLineTakesTheGroundOnlyWhereItsTrailIsTooSteep) {
  // The trail's smoothed heights start to climb before the cliff does.
  const Terrain step = terrain_of({60, 12}, 10, [](int col, int) { return col < 40 ? 0 : 8; });
  const Terrain terrain = with_ways(step, {{{{0.5, 5.3}, {58.5, 5.3}}}}, 3);
  const Route route =
      measure(terrain, {CostModel::named("distance"), 0.05}, {{{10.5, 5.3}, {38.9, 5.3}}});
  EXPECT_TRUE(route.violations.empty());
  EXPECT_GT(route.total.off_trail_m, 0);
  EXPECT_LT(route.total.off_trail_m, 30);
}

RC_GTEST_PROP(Trails, AllHaveOneHeightWhereTheyMeet, ()) {
  const World world = World::random(any_of(0, 1 << 30), {40, 40}, 0);
  TrailPricer pricer(
      with_ways(world.terrain(), random_ways(any_of(0, 1 << 30), world.size, 20, false)), {});
  for (int node = 0; node < pricer.network().node_count(); ++node) {
    const std::span<const int> stations = pricer.network().stations_at(node);
    for (const int station : stations)
      RC_ASSERT(pricer.profile().height(station) == pricer.profile().height(stations.front()));
  }
}

TEST(Trails, ALineOverAPlaneCostsWhatThePlaneDoesHoweverItIsSplit) {
  const Terrain plane = terrain_of({100, 20}, 30, [](int col, int) { return 3 * col; });
  std::vector<Way> bits;
  bits.reserve(200);
  for (int i = 0; i < 200; ++i)
    bits.push_back({{{3.3 + 0.45 * i, 7.4}, {3.3 + 0.45 * (i + 1), 7.4}}});
  for (const auto& ways : {bits, {Way{{{3.3, 7.4}, {93.3, 7.4}}}}}) {
    const Route route =
        Planner(with_ways(plane, ways)).plan({{{3.3, 7.4}}, {{93.3, 7.4}}}).route.value();
    EXPECT_NEAR(route.total.cost, 2700 * 0.6 * std::exp(3.5 * 0.15), 0.01);
    EXPECT_NEAR(route.total.ascent_m, 270, 1e-3);
    EXPECT_EQ(route.total.off_trail_m, 0);
  }
}

TEST(Trails, TheFieldIsTheSameToTheBitOnAnyNumberOfThreads) {
  const World world = World::random(3, {400, 300}, 0.01);
  const auto costs_on = [&](int threads) {
    std::vector<double> costs;
    with_threads(threads, [&] {
      const Terrain terrain = with_ways(world.terrain(), random_ways(5, world.size, 800));
      const CostField field =
          search_tiles({terrain, {}, MoveSet(16)}, {.seeds = {{world.open_cell(777)}}});
      for_each_cell(world.size.window(), [&](Cell cell) { costs.push_back(field.at(cell)); });
    });
    return costs;
  };
  EXPECT_EQ(costs_on(1), costs_on(4));
}

TEST(Trails, AMeshOfManyWaysHasEveryJunctionAndItsWholeLength) {
  // Each side of each mesh is a way of its own, so that several threads share them.
  constexpr int side = 100;
  const Terrain level = terrain_of({260, 260}, 10, [](int, int) { return 0; });
  const auto knot = [](Cell cell) { return centre_of(cell) * 2.5 + GridPoint{3.3, 4.1}; };
  std::vector<Way> ways;
  for_each_cell({0, 0, side, side - 1}, [&](Cell at) {
    ways.push_back({{knot(at), knot(at + Cell{0, 1})}});
    ways.push_back({{knot({at.row + 1, at.col}), knot({at.row, at.col})}});
  });
  with_threads(4, [&] {
    const Terrain terrain = with_ways(level, ways, 100);
    EXPECT_EQ(terrain.trails().network->node_count(), side * side + 2 * std::ssize(ways));
    const Route route = Planner(terrain, {{CostModel::named("distance")}})
                            .plan({{knot({0, 0})}, {knot({side - 1, side - 1})}})
                            .route.value();
    EXPECT_NEAR(route.total.cost, 2 * 25 * (side - 1), 0.01);
  });
}

TEST(Trails, EachCellGoesToTheSourceThatIsCheapestAlone) {
  const World world = World::random(11, {80, 70}, 0.02);
  for (const bool stay_on : {false, true}) {
    const SearchSpace space(with_ways(world.terrain(), random_ways(2, world.size, 60), 4, stay_on),
                            {}, MoveSet(16));
    const std::vector<Source> sources{
        {"", {world.open_cell(500)}}, {"", {world.open_cell(4000)}}, {"", {world.open_cell(5100)}}};
    const CostValues all = cost_surface(space, sources);
    const auto nearest = nearest_source(space, sources, all);
    std::vector<CostValues> alone;
    alone.reserve(sources.size());
    for (const Source& source : sources) alone.push_back(cost_surface(space, {source}));
    int reached = 0;
    for_each_cell(world.size.window(), [&](Cell cell) {
      ASSERT_EQ(std::isnan(all.at(cell)), std::isnan(nearest->at(cell)));
      if (std::isnan(all.at(cell))) return;
      ++reached;
      EXPECT_TRUE(
          agree(alone.at(static_cast<int>(nearest->at(cell)) - 1).at(cell), all.at(cell), 1e-3));
    });
    EXPECT_GT(reached, 300);
  }
}

}  // namespace
}  // namespace switchback::test
