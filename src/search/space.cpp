#include "switchback/search/space.h"

#include "trails/trail_graph.h"

namespace switchback {
namespace {

Traveller stand_in_for(const Traveller& traveller) {
  const GradeRange grades = traveller.grades();
  const bool zigzags = grades.contains(0) && (grades.lowest > -1 || grades.highest < 1);
  return zigzags ? Traveller{traveller.model.with_zigzags(grades)} : traveller;
}

}  // namespace

SearchSpace::SearchSpace(Terrain terrain, Traveller traveller, MoveSet moves,
                         std::optional<Traveller> free_traveller)
    : terrain_(std::move(terrain)),
      traveller_(std::move(traveller)),
      moves_(std::move(moves)),
      least_cost_(terrain_, traveller_),
      free_traveller_(std::move(free_traveller)) {
  if (terrain_.has_trails())
    trails_ = std::make_shared<TrailGraph>(terrain_, real_traveller(), traveller_);
}

SearchSpace SearchSpace::free(const Terrain& terrain, const Traveller& traveller, int neighbors) {
  return {terrain, stand_in_for(traveller), MoveSet(neighbors), traveller};
}

SearchSpace SearchSpace::free(const Terrain& terrain, const Traveller& traveller) {
  Traveller stand_in = stand_in_for(traveller);
  const GradeRange grades = stand_in.model.grades();
  const bool zigzags_both_ways =
      stand_in.model.zigzags() && grades.contains(-1) && grades.contains(1);
  SearchSpace space(terrain, std::move(stand_in), MoveSet(zigzags_both_ways ? 32 : 80), traveller);
  space.has_fans_ = zigzags_both_ways;
  return space;
}

SearchSpace SearchSpace::on(const Terrain& terrain) const {
  SearchSpace moved(terrain, traveller_, moves_, free_traveller_);
  moved.has_fans_ = has_fans_;
  return moved;
}

GridPoint SearchSpace::point_of(Place place) const {
  return place.is_node() ? trails_->network().node(place.node).place : centre_of(place.cell);
}

}  // namespace switchback
