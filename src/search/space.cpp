#include "switchback/search/space.h"

namespace switchback {

SearchSpace SearchSpace::free(const Terrain& terrain, const Traveller& traveller, int neighbors) {
  const GradeRange grades = traveller.grades();
  const bool zigzags = grades.contains(0) && (grades.lowest > -1 || grades.highest < 1);
  SearchSpace space(terrain, zigzags ? Traveller{traveller.model.with_zigzags(grades)} : traveller,
                    MoveSet(neighbors));
  space.free_traveller_ = traveller;
  return space;
}

SearchSpace SearchSpace::on(const Terrain& terrain) const {
  SearchSpace space(terrain, traveller_, moves_);
  space.free_traveller_ = free_traveller_;
  return space;
}

}  // namespace switchback
