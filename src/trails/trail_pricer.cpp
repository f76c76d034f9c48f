#include "trails/trail_pricer.h"

#include "terrain/segments.h"

namespace switchback {

TrailPricer::TrailPricer(const Terrain& terrain, const Traveller& traveller,
                         const Traveller& on_ground)
    : network_(terrain.trails().network.get()),
      pricer_(terrain, traveller),
      stand_in_(terrain, on_ground),
      profile_(pricer_.ground()),
      grades_(allowed_grades(traveller, {.max_slope = infinity})),
      is_covered_(terrain.has_penalties() || terrain.adds_costs()),
      is_plain_(!is_covered_ && network_ != nullptr && !network_->has_classes()) {}

double TrailPricer::pace(int link, double grade) {
  if (is_plain_) return pricer_.traveller().model.pace(grade);
  const Way& way = network_->way(link);
  Going going = way.kind ? way.kind->going : Going{};
  if (way.has_speed) going.friction *= speed_scale(pricer_.traveller().model);
  if (is_covered_) {
    const std::span<const GridPoint> shape = network_->shape(link);
    const double whole = grid_length(snapped(shape.back()) - snapped(shape.front()));
    const auto in = [&, own = going](Cell cell) {
      return ground().terrain().on_trail(own, way.has_speed, cell);
    };
    going = whole > 0 ? Going{0} : in(cell_at(shape.front()));
    for_each_piece(shape.front(), shape.back(), [&](const Piece& piece) {
      for_each_share(piece, [&](Cell cell, double share) {
        going = going + in(cell) * (share * grid_length(piece.to - piece.from) / whole);
      });
      return true;
    });
  }
  return pricer_.piece_cost(1, grade, going);
}

std::array<double, 2> TrailPricer::link_costs(int link) {
  if (obstacle_on(link) != Obstacle::none) return {infinity, infinity};
  const auto cost_at = [&](double grade) {
    return allows(grade) ? network_->length_m(link) * pace(link, grade) : infinity;
  };
  const double grade = profile_.grade(link);
  return {cost_at(grade), cost_at(-grade)};
}

Obstacle TrailPricer::natural_obstacle(Cell cell) {
  const Tile& tile = ground().tile(tile_of(cell));
  return tile.natural.empty() ? ground().obstacle(cell) : tile.natural[index_in_tile(cell)];
}

void TrailPricer::collect_blocked(const Piece& piece, double clearance) {
  for_each_cell(piece.corners(), [&](Cell cell) {
    if (ground().terrain().size().contains(cell) && ground().blocked(cell) &&
        touches(piece, cell, clearance))
      cells_.push_back(cell);
  });
}

bool TrailPricer::lies_in_open_tiles(Window window) {
  if (window.clipped_to(open_) == window) return true;
  Window tiles;
  bool is_open = true;
  for_each_tile(window, [&](TileIndex tile) {
    is_open = is_open && !ground().tile(tile).any_blocked;
    tiles = tiles.joined_with(tile.window());
  });
  if (is_open) open_ = tiles;
  return is_open;
}

Obstacle TrailPricer::obstacle_on(int link) {
  const std::span<const GridPoint> line = network_->shape(link);
  const Terrain& terrain = ground().terrain();
  if (network_->station(link).starts_structure) {
    const double height = profile_.height(link) + profile_.height(link + 1);
    if (std::isnan(height)) return Obstacle::hole;
    if (height < 2 * terrain.rules().min_elevation || height > 2 * terrain.rules().max_elevation)
      return Obstacle::elevation;
  }
  if (lies_in_open_tiles(window_of(cell_at(line.front())).grown(2))) return Obstacle::none;
  bool is_near_blocked = false;
  for_each_cell(Box::around(line).grown(snap_tolerance).cells(),
                [&](Cell cell) { is_near_blocked = is_near_blocked || ground().blocked(cell); });
  if (!is_near_blocked) return Obstacle::none;

  const Way& way = network_->way(link);
  cells_.clear();
  Obstacle natural = Obstacle::none;
  for (std::size_t i = 1; i < line.size(); ++i) {
    for_each_piece(line[i - 1], line[i], [&](const Piece& piece) {
      collect_blocked(piece);
      for_each_share(piece, [&](Cell cell, double /*share*/) {
        const Obstacle own =
            terrain.size().contains(cell) ? natural_obstacle(cell) : Obstacle::none;
        if (own != Obstacle::none && own != Obstacle::cliff) natural = own;
      });
      return true;
    });
  }
  if (natural != Obstacle::none && !way.is_structure()) return natural;
  return cells_.empty() ? Obstacle::none : terrain.obstacle_on(line, way.passage, cells_);
}

Obstacle TrailPricer::obstacle_on(const Piece& piece, double clearance) {
  cells_.clear();
  collect_blocked(piece, clearance);
  for (const Cell cell : cells_) {
    if (natural_obstacle(cell) != Obstacle::none) return natural_obstacle(cell);
  }
  return cells_.empty()
             ? Obstacle::none
             : ground().terrain().obstacle_on({{piece.from, piece.to}}, Passage::ground, cells_);
}

bool TrailPricer::touches_blocked_cell(GridPoint from, GridPoint to) {
  return !for_each_piece(
      from, to, [&](const Piece& piece) { return !pricer_.blocked_cell(piece, snap_tolerance); });
}

std::array<double, 2> TrailPricer::leg_costs(GridPoint from, GridPoint to) {
  if (!touches_blocked_cell(from, to))
    return {stand_in_.unblocked_leg_cost(from, to), stand_in_.unblocked_leg_cost(to, from)};
  // There is no room to zigzag here.
  const bool is_clear = for_each_piece(from, to, [&](const Piece& piece) {
    return obstacle_on(piece, snap_tolerance) == Obstacle::none;
  });
  if (!is_clear) return {infinity, infinity};
  return {pricer_.unblocked_leg_cost(from, to), pricer_.unblocked_leg_cost(to, from)};
}

std::optional<TrailPricer::CornerCosts> TrailPricer::open_square_costs(GridPoint point) {
  const Cell first{floor_to_int(point.col), floor_to_int(point.row)};
  for (const Cell corner : square_corners) {
    if (ground().blocked(first + corner)) return std::nullopt;
  }
  point = snapped(point);
  const double height = ground().height(point);
  CornerCosts costs;
  std::ranges::transform(square_corners, costs.begin(), [&](Cell corner) {
    return stand_in_.two_way_cost({point, centre_of(first + corner)},
                                  ground().height(first + corner) - height);
  });
  return costs;
}

bool TrailPricer::stands_on(int link, GridPoint point) {
  return ground().terrain().trails().stay_on ||
         (network_->way(link).passage == Passage::bridge && ground().blocked(cell_at(point)));
}

Foothold TrailPricer::foot_on(int link, GridPoint point) {
  const Metric metric = ground().metric().at(point);
  const std::span<const GridPoint> line = network_->shape(link);
  Foothold nearest{link, 0, {}, 0, infinity};
  double metres = 0;
  for (int i = 0; i + 1 < std::ssize(line); ++i) {
    const Segment segment{line[i], line[i + 1]};
    const double share = segment.nearest_share(point, metric);
    const double length = metric.length(segment.to - segment.from);
    if (const double away = metric.length(segment.at(share) - point); away < nearest.metres_away)
      nearest = {link, metres + share * length, segment.at(share), i, away};
    metres += length;
  }
  nearest.share /= std::max(metres, 1e-12);
  return nearest;
}

std::vector<Foothold> TrailPricer::all_footholds(GridPoint point, double within_m) {
  const Metric metric = ground().metric().at(point);
  const Window near =
      Box{point, point}.grown(std::min(span_in_cells(metric, within_m), 1e9)).cells();
  std::vector<Foothold> found;
  for (const int link : network_->links_near(near.clipped_to(ground().terrain().size().window()))) {
    const Foothold nearest = foot_on(link, point);
    if (nearest.metres_away <= within_m) found.push_back(nearest);
  }
  std::ranges::stable_sort(found, {}, &Foothold::metres_away);
  return found;
}

std::vector<Foothold> TrailPricer::footholds(GridPoint point, double within_m) {
  std::vector<Foothold> found = all_footholds(point, within_m);
  std::erase_if(found, [&](const Foothold& foot) {
    const bool is_in_reach =
        !network_->way(foot.link).is_structure() ||
        (foot.metres_away <= TrailNetwork::widest_gap_m && stands_on(foot.link, point));
    return !is_in_reach || obstacle_on(foot.link) != Obstacle::none;
  });
  return found;
}

}  // namespace switchback
