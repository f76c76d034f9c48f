#include "map/scene.h"

#include <fmt/format.h>

#include <atomic>
#include <set>

#include "switchback/text/design_summary.h"
#include "switchback/text/quantities.h"
#include "switchback/text/summary.h"

namespace switchback {
namespace {

constexpr std::size_t most_named_routes = 8;

/// To 40 letters of UTF-8.
std::string shortened(const std::string& name) {
  int letters = 0;
  const auto cut = std::ranges::find_if(
      name, [&](unsigned char byte) { return (byte & 0xC0) != 0x80 && ++letters > 40; });
  return cut == name.end() ? name : std::string(name.begin(), cut) + "…";
}

/// Makes the picture opaque.
void fill_holes(Picture& picture, const Terrain& terrain) {
  std::atomic<bool> has_hole = false;
  const GridSize size = terrain.size();
  picture.for_each_pixel([&](Color& pixel, GridPoint place) {
    if (pixel.alpha > 0) return;
    pixel = no_ground_color;
    if (size.contains(place)) has_hole.store(true, std::memory_order_relaxed);
  });
  if (has_hole) add_key(picture.keys, {"no height", no_ground_color});
}

}  // namespace

Backdrop::Backdrop(const Frame& frame, double density, const Georeference& dem,
                   const Terrain& terrain, const MapContent& content, const Control& control)
    : picture(frame.picture(density)),
      heights(HeightGrid::read(terrain.elevation(), picture.cells().grown(3 * picture.step()),
                               picture.step(), control)) {
  ReliefStyle style = ReliefStyle::fitted(heights, frame.compass(), dem);
  style.has_sea = style.has_sea && terrain.elevation().source().has_heights();
  const bool is_level = style.range.lowest == style.range.highest;
  if (is_level || content.costs != nullptr || content.counts != nullptr ||
      content.catchments != nullptr)
    style.tint = Tint::plain;
  if (content.imagery) {
    content.imagery(picture);
    style.tint = Tint::kept;
  }
  if (!is_level) contour_interval_m = style.contour_interval_m = contour_interval(style.range, 19);
  paint_relief(picture, heights, style);
  if (has_cover(terrain)) paint_cover(picture, terrain, false, control);
  if (content.costs != nullptr) {
    const CostValues fringed = content.costs->with_fringe();
    costs = sample_values(picture, fringed);
    HeightRange range = costs.range();
    if (content.plans.empty()) range.lowest = 0;
    if (content.costs->limit() < infinity) range.highest = content.costs->limit();
    // Isochrones say which costs matter.
    if (!content.isolines.empty()) range.highest = std::min(range.highest, content.isolines.back());
    // Ground that costs far more than the best route is no part of its corridor.
    if (!content.plans.empty() && content.isolines.empty())
      range.highest = std::min(range.highest, 1.25 * range.lowest);
    const bool is_cut = range.highest < std::min(content.costs->limit(), costs.range().highest);
    paint_costs(picture, fringed, range, content.costs->limit());
    if (has_cover(terrain)) paint_outlines(picture, terrain);
    paint_isolines(picture, fringed, content.isolines);
    if (!range.empty()) {
      ramps.push_back({content.cost_unit == "s" ? "time" : "cost", &cost_ramp,
                       format_cost(range.lowest, content.cost_unit),
                       format_cost(range.highest, content.cost_unit) + (is_cut ? " or more" : "")});
    }
  }
  if (content.catchments != nullptr) paint_patches(picture, *content.catchments);
  if (content.counts != nullptr) {
    paint_counts(picture, *content.counts, content.counts->most());
    ramps.push_back({fmt::format("{} (log scale)", content.count_unit), &count_ramp, "1",
                     fmt::to_string(content.counts->most())});
  }
  fill_holes(picture, terrain);
}

std::vector<Mark> marks_of(const MapContent& content) {
  constexpr Color site_color{34, 34, 34};
  std::vector<Mark> marks;
  std::set<std::tuple<int, int, std::string>> taken;
  const auto add = [&](GridPoint at, const std::string& name, Color color) {
    // A round trip ends at its start.
    const bool is_marked = !marks.empty() && marks.front().at == at;
    if (!is_marked && taken.emplace(cell_at(at).col, cell_at(at).row, name).second)
      marks.push_back({at, shortened(name), color});
  };
  for (const Stop& site : content.sites) add(site.point, site.name, site_color);
  for (std::size_t i = 0; i < content.sources.size(); ++i) {
    const Source& source = content.sources[i];
    if (source.cells.empty()) continue;
    add(source.is_point ? source.point() : centre_of(source.cells[source.cells.size() / 2]),
        !source.name.empty()          ? source.name
        : content.sources.size() == 1 ? "Source"
                                      : fmt::format("Source {}", i + 1),
        site_color);
  }
  for (const Plan& plan : content.plans) {
    if (!plan.route || !content.sites.empty()) continue;
    const std::vector<Stop> ends{{plan.route->points.front().at}, {plan.route->points.back().at}};
    const std::vector<Stop>& stops = plan.route->stops.empty() ? ends : plan.route->stops;
    const bool is_one_of_many = content.plans.size() > most_named_routes && !plan.route->comparison;
    for (std::size_t i = 0; i < stops.size(); ++i) {
      const std::string role = is_one_of_many ? "" : stop_name(stops, i);
      add(stops[i].point, stops[i].name.empty() ? role : stops[i].name,
          stop_color(i, stops.size()));
    }
  }
  return marks;
}

std::string route_name(const MapContent& content, std::size_t index) {
  return shortened(route_name(content.plans[index], index));
}

std::string title_of(const MapContent& content) {
  if (!content.title.empty()) return content.title;
  const auto found =
      std::ranges::count_if(content.plans, [](const Plan& plan) { return plan.route.has_value(); });
  if (found < std::ssize(content.plans))
    return fmt::format("{} of {} pairs have a route", found, content.plans.size());
  if (content.plans.size() != 1)
    return fmt::format("{} {}", content.plans.size(),
                       content.designs.empty() ? "routes" : "designs");
  const Plan& plan = content.plans[0];
  const std::string& name = content.designs.empty() ? plan.name : content.designs[0].standard.name;
  return (name.empty() ? "" : shortened(name) + ": ") +
         (content.designs.empty() ? headline(plan.route.value()) : headline(content.designs[0]));
}

}  // namespace switchback
