#include "trails/trail_graph.h"

#include <ranges>

#include "terrain/segments.h"
#include "trails/matching.h"

namespace switchback {

/// Prices the trails of a tile. Use one per thread.
class TileMaker {
 public:
  TileMaker(const Terrain& terrain, const Traveller& traveller, const Traveller& on_ground)
      : pricer_(terrain, traveller, on_ground),
        squares_(pricer_.new_square_pricer()),
        network_(pricer_.network()),
        stays_on_(terrain.trails().stay_on) {}

  TrailTile make(TileIndex index) {
    constexpr auto never = std::numeric_limits<float>::infinity();
    constexpr std::array no_corners{never, never, never, never};
    const NumberRange nodes = network_.nodes_in(index);
    window_ = index.window();
    TrailTile tile{.origin = index.origin(), .nodes = nodes};
    fetch(nodes, pricer_.ground().tile(index));
    tile.by_node.assign(nodes.size() + 1, {{{no_corners, no_corners}, 0}, 0, 0, 0});
    arcs_.clear();
    odd_joins_.clear();
    squared_.clear();
    squares_.price();  // Drops what an error may have left.
    for (int node = nodes.first; node < nodes.end; ++node) {
      find_arms(node);
      add_arcs();
      TrailTile::Node* const own = &tile.by_node[node - nodes.first];
      own->height = static_cast<float>(pricer_.profile().height(network_.stations_at(node)[0]));
      if (is_joined(node) && !add_square(node, own->square))
        add_odd_joins(node, window_.grown(TrailGraph::reach));
      own[1].first_arc = static_cast<int>(arcs_.size());
      own[1].first_odd_join = static_cast<int>(odd_joins_.size());
    }
    for (const auto& [square, costs] : std::views::zip(squared_, squares_.price()))
      square->costs = costs;
    network_.for_each_node(window_.grown(TrailGraph::reach), [&](int node) {
      if (nodes.contains(node) || !is_joined(node) || !may_join_from_outside(node)) return;
      find_arms(node);
      add_odd_joins(node, window_);
    });
    tile.arcs = arcs_;
    tile.odd_joins = odd_joins_;
    mark_joined_cells(tile);
    tile.charge.add(arcs_.size() * sizeof(TrailTile::Arc) +
                    odd_joins_.size() * sizeof(TrailTile::Join) +
                    tile.by_node.size() * sizeof(TrailTile::Node));
    return tile;
  }

 private:
  /// The first segment of a link at a node.
  struct Arm {
    Segment segment;
    int link = 0;
    bool is_ahead = false;

    [[nodiscard]] bool passes(GridPoint point) const {
      return Box::around(segment).grown(matching_tolerance).meets({point, point}) &&
             segment.distance(point) <= matching_tolerance;
    }
  };

  static TwoWayCost narrowed(double leaving, double arriving) {
    return {{static_cast<float>(leaving), static_cast<float>(arriving)}};
  }
  static Cell first_corner(GridPoint place) {
    return {floor_to_int(place.col), floor_to_int(place.row)};
  }

  /// Lines lie all over memory, so they are asked for together. Their heights are smoothed, which
  /// takes a few stations beyond the tile too.
  void fetch(NumberRange nodes, const Tile& ground) const {
    const auto for_each_station = [&](const auto& visit) {
      constexpr int beyond = 4;
      for (int node = nodes.first; node < nodes.end; ++node) {
        const int station = network_.stations_at(node)[0];
        visit(std::max(station - beyond, 0));
        visit(station);
        visit(std::min(station + beyond, network_.station_count() - 1));
      }
    };
    for_each_station([&](int station) { __builtin_prefetch(&network_.station(station)); });
    for (int node = nodes.first; node < nodes.end; ++node) {
      const Cell cell = cell_at(network_.node(node).place);
      __builtin_prefetch(ground.heights + row_in_tile(cell) * ground.stride + col_in_tile(cell));
    }
    for_each_station([&](int station) { __builtin_prefetch(&network_.place_of(station)); });
  }

  void find_arms(int node) {
    arms_.clear();
    for (const int station : network_.stations_at(node)) {
      if (network_.is_link(station - 1)) {
        const std::span<const GridPoint> shape = network_.shape(station - 1);
        arms_.emplace_back(Segment{shape.back(), shape.end()[-2]}, station - 1, false);
      }
      if (network_.is_link(station)) {
        const std::span<const GridPoint> shape = network_.shape(station);
        arms_.emplace_back(Segment{shape[0], shape[1]}, station, true);
      }
    }
  }

  /// Away from the node, and then toward it.
  std::array<double, 2> costs_of(const Arm& arm) {
    // Nodes mostly come in the order of their stroke.
    if (arm.link != priced_.first) priced_ = {arm.link, pricer_.link_costs(arm.link)};
    return arm.is_ahead ? priced_.second : std::array{priced_.second[1], priced_.second[0]};
  }

  void add_arcs() {
    for (const Arm& arm : arms_) {
      const auto [away, toward] = costs_of(arm);
      if (std::min(away, toward) < infinity)
        arcs_.push_back({narrowed(away, toward),
                         network_.station(arm.link + (arm.is_ahead ? 1 : 0)).node, arm.link});
    }
  }

  [[nodiscard]] bool is_joined(int node) const {
    return !stays_on_ && network_.node(node).passage == Passage::trail;
  }
  bool may_join_from_outside(int node) {
    const GridPoint place = network_.node(node).place;
    const Cell first = first_corner(place);
    return !Window{first.col, first.row, 2, 2}.clipped_to(window_).empty() ||
           pricer_.ground().blocked(cell_at(place));
  }

  bool add_square(int node, TrailTile::Square& square) {
    const GridPoint place = network_.node(node).place;
    const Cell first = first_corner(place);
    if (!window_.contains(first) || !window_.contains(first + Cell{1, 1})) return false;
    const Tile& ground = pricer_.ground().tile(tile_of(first));
    const std::uint32_t blocked =
        ground.blocked[row_in_tile(first)] | ground.blocked[row_in_tile(first) + 1];
    if ((blocked >> col_in_tile(first) & 3U) != 0) return false;
    for (const Arm& arm : arms_) {
      const Box box = Box::around(arm.segment).grown(matching_tolerance);
      const bool spans_a_centre =
          floor_to_int(box.high.col) >= box.low.col && floor_to_int(box.high.row) >= box.low.row;
      if (spans_a_centre && std::ranges::any_of(square_corners, [&](Cell corner) {
            return arm.passes(centre_of(first + corner));
          }))
        return false;
    }
    if (squares_.add(ground, place)) {
      squared_.push_back(&square);
    } else {
      const auto costs = pricer_.open_square_costs(place).value();
      for (std::size_t i = 0; i < costs.size(); ++i)
        std::tie(square.costs[0][i], square.costs[1][i]) =
            std::tuple_cat(narrowed(costs[i][0], costs[i][1]).costs);
    }
    square.first = index_in_tile(first);
    return true;
  }

  /// `measure` takes a leg along an open trail for that trail, so it costs the same here.
  TrailTile::Join join_of(int node, Cell cell, const std::array<double, 2>& on_ground) {
    for (const Arm& arm : arms_) {
      if (!arm.passes(centre_of(cell)) || network_.station(arm.link).starts_structure) continue;
      const auto [away, toward] = costs_of(arm);
      if (std::max(away, toward) == infinity) continue;
      const double share = pricer_.ground().metric().run(arm.segment.from, centre_of(cell)) /
                           std::max(network_.length_m(arm.link), 1e-9);
      return {narrowed(share * away, share * toward), node, cell, true};
    }
    return {narrowed(on_ground[0], on_ground[1]), node, cell};
  }

  /// To the cells in `within`.
  void add_odd_joins(int node, Window within) {
    const GridPoint place = network_.node(node).place;
    const Cell first = first_corner(place);
    const auto add = [&](Cell cell, const std::array<double, 2>& costs) {
      if (!within.contains(cell) || std::ranges::min(costs) == infinity) return;
      odd_joins_.emplace_back(join_of(node, cell, costs)).height = pricer_.ground().height(cell);
    };
    if (const auto open = pricer_.open_square_costs(place)) {
      for (const auto& [corner, costs] : std::views::zip(square_corners, *open))
        add(first + corner, costs);
      return;
    }
    Ground& ground = pricer_.ground();
    const Obstacle own = ground.obstacle(cell_at(place));
    const bool is_by_barrier = own >= Obstacle::barrier && own <= Obstacle::uncovered;
    if (own != Obstacle::none && !is_by_barrier) return;
    for_each_cell(
        Window{first.col, first.row, 2, 2}.grown(is_by_barrier ? 1 : 0).clipped_to(within),
        [&](Cell cell) {
          if (!ground.blocked(cell)) add(cell, pricer_.leg_costs(place, centre_of(cell)));
        });
  }

  void mark_joined_cells(TrailTile& tile) const {
    for (const TrailTile::Node& node : tile.by_node) {
      for (const int row : {0, 1})
        tile.joined[node.square.first / tile_side + row] |= 3U << node.square.first % tile_side;
    }
    for (const TrailTile::Join& join : tile.odd_joins) {
      if (window_.contains(join.cell))
        tile.joined[row_in_tile(join.cell)] |= 1U << col_in_tile(join.cell);
    }
  }

  TrailPricer pricer_;
  SquarePricer squares_;
  const TrailNetwork& network_;
  bool stays_on_;
  std::pair<int, std::array<double, 2>> priced_{-1, {}};
  // Of the tile in hand.
  Window window_;
  std::vector<TrailTile::Arc> arcs_;
  std::vector<TrailTile::Join> odd_joins_;
  /// Those that `squares_` has taken.
  std::vector<TrailTile::Square*> squared_;
  /// Of the node in hand.
  std::vector<Arm> arms_;
};

TrailReader::TrailReader(const TrailGraph& graph) : graph_(&graph) {}
TrailReader::~TrailReader() = default;

const TrailTile& TrailReader::tile(TileIndex index) {
  if (tile_ != nullptr && tile_->origin == index.origin()) return *tile_;
  tile_ = nullptr;
  if (!group_ || group_index_ != group_of(index)) {
    group_ =
        graph_->groups_.get(group_of(index), [] { return std::make_shared<TrailGraph::Group>(); });
    group_index_ = group_of(index);
  }
  TrailGraph::Slot& slot = group_->slots[index_in_group(index)];
  const std::lock_guard lock(slot.making);
  if (!slot.tile && !maker_)
    maker_ = std::make_unique<TileMaker>(graph_->terrain_, graph_->traveller_, graph_->on_ground_);
  tile_ = slot.tile ? &*slot.tile : &slot.tile.emplace(maker_->make(index));
  return *tile_;
}

}  // namespace switchback
