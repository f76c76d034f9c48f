#include <switchback/switchback.h>

#include <iostream>

int main() {
  using namespace switchback;
  const Study study(StudySpec{{"jacksboro.tif"}, {{"max_climb", "15%"}}});
  const Plan plan = study.route({{"from", "-84.39,36.70"}, {"to", "-84.23,36.49"}}).plans.front();
  std::cout << (plan.route ? headline(*plan.route) : plan.failure.reason) << '\n';
  if (plan.route) save_route("route.geojson", study.dem(), plan);
}
