#include "switchback/search/space.h"

#include "trails/trail_graph.h"

namespace switchback {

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
  const GradeRange grades = traveller.grades();
  const bool zigzags = grades.contains(0) && (grades.lowest > -1 || grades.highest < 1);
  return {terrain, zigzags ? Traveller{traveller.model.with_zigzags(grades)} : traveller,
          MoveSet(neighbors), traveller};
}

SearchSpace SearchSpace::on(const Terrain& terrain) const {
  return {terrain, traveller_, moves_, free_traveller_};
}

GridPoint SearchSpace::point_of(Place place) const {
  return place.is_node() ? trails_->network().node(place.node).place : centre_of(place.cell);
}

}  // namespace switchback
