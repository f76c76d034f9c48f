#include <switchback/switchback.h>

#include <iostream>

int main() {
  using namespace switchback;
  const Dem dem = open_dem({"jacksboro.tif"});
  const Stop start{dem.georeference->to_grid(LonLat{-84.39, 36.70})};
  const Stop goal{dem.georeference->to_grid(LonLat{-84.23, 36.49})};
  const Plan plan = Planner(dem.terrain, {.traveller = {.max_climb = 0.15}}).plan({start, goal});
  std::cout << (plan.route ? headline(*plan.route) : plan.failure.reason) << '\n';
  if (plan.route) save_route("route.geojson", dem, plan);
}
