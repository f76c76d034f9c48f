#include <fmt/format.h>

#include <numbers>

#include "switchback/render/grades.h"
#include "switchback/text/quantities.h"
#include "view/ui/interaction.h"
#include "view/ui/panels.h"
#include "view/ui/widgets.h"

namespace switchback::view {
namespace {

/// `align` is the share of the text's width and height that lies before `at`.
void draw_label(ImDrawList& list, ImVec2 at, const std::string& text, ImVec2 align,
                double most_width = 600) {
  const auto wrap = static_cast<float>(std::min(most_width, 600.0));
  const ImVec2 size = ImGui::CalcTextSize(text.c_str(), nullptr, false, wrap);
  at = {std::round(at.x - size.x * align.x), std::round(at.y - size.y * align.y)};
  list.AddRectFilled({at.x - 6, at.y - 3}, {at.x + size.x + 6, at.y + size.y + 3}, packed(card), 4);
  list.AddText(nullptr, 0, at, packed(ink), text.c_str(), nullptr, wrap);
}

std::optional<ImVec2> on_screen(const Workspace& work, GridPoint point) {
  const auto at = work.scene.camera.to_screen(work.scene.on_ground(point));
  return at ? std::optional(pixel(at->x(), at->y())) : std::nullopt;
}

void draw_stops(ImDrawList& list, const Workspace& work, const std::vector<Stop>& stops) {
  for (std::size_t i = stops.size(); i-- > 0;) {
    const auto foot = on_screen(work, work.pin_place(stops[i]));
    if (!foot) continue;
    const ImVec2 head{foot->x, foot->y - pin_height};
    for (const auto& [grow, color] :
         {std::pair(2.0F, white), std::pair(0.0F, stop_color(i, stops.size()))}) {
      list.AddTriangleFilled({head.x - 8 - grow, head.y + 5}, {head.x + 8 + grow, head.y + 5},
                             {foot->x, foot->y + grow}, packed(color));
      list.AddCircleFilled(head, 9.5F + grow, packed(color), 24);
    }
    const std::string mark = pin_mark(i, stops.size());
    const ImVec2 size = ImGui::CalcTextSize(mark.c_str());
    list.AddText({std::round(head.x - size.x / 2), std::round(head.y - size.y / 2)}, packed(white),
                 mark.c_str());
    if (!stops[i].name.empty()) draw_label(list, {head.x, head.y - 17}, stops[i].name, {0.5F, 1});
  }
}

void draw_markers(ImDrawList& list, const Workspace& work) {
  for (std::size_t i = 0; i < std::min<std::size_t>(work.kept().size(), 50) && !work.is_watching;
       ++i) {
    if (const auto& route = work.kept()[i].line->plan.route)
      draw_stops(list, work, {{route->points.front().at}, {route->points.back().at}});
  }
  draw_stops(list, work, work.editor.stops());
  const Route* route = work.selected_route();
  for (const std::optional<double>& metres : {work.travelled_m, work.hovered_m}) {
    const auto at = route != nullptr && metres ? on_screen(work, point_along(*route, *metres).at)
                                               : std::nullopt;
    if (!at) continue;
    list.AddCircleFilled(*at, 9, packed(white), 24);
    list.AddCircleFilled(*at, 6.5F, packed({170, 20, 200}), 24);
  }
}

void draw_search_numbers(ImDrawList& list, const Workspace& work) {
  constexpr double least_cell_pixels = 56;
  const MapCamera& camera = work.scene.camera;
  const GridPoint middle = work.scene.frame.to_grid(
      work.scene.pick_or_level({camera.left + camera.width / 2, camera.height / 2}));
  for_each_cell(window_of(cell_at(middle)).grown(32), [&](Cell cell) {
    const SearchReplay::Event* state = work.replay.state_of(cell);
    const auto at =
        state != nullptr ? camera.to_screen(work.scene.on_ground(centre_of(cell))) : std::nullopt;
    if (!at || work.scene.frame.cell_metres() * camera.focal_pixels() / at->z() < least_cell_pixels)
      return;
    const int decimals = state->g + state->h < 100 ? 1 : 0;
    const std::string text = fmt::format("g {0:.{3}f}\nh {1:.{3}f}\nf  {2:.{3}f}", state->g,
                                         state->h, state->g + state->h, decimals);
    const ImVec2 size = ImGui::CalcTextSize(text.c_str());
    list.AddText(pixel(std::round(at->x() - size.x / 2), std::round(at->y() - size.y / 2)),
                 packed(ink), text.c_str());
  });
}

/// Cards stacked up from the lower right corner.
class Legend {
 public:
  explicit Legend(ImDrawList& list) : list_(&list), corner_(ImGui::GetIO().DisplaySize) {}

  void ramp(const std::string& title, const Ramp& ramp, const std::string& low,
            const std::string& high, double top = 0) {
    const ImVec2 at = open_card(title, 54);
    for (int x = 0; x < width; ++x) {
      const Color color = ramp((top > 0 ? top : ramp.steps.back().value) * x / width);
      list_->AddRectFilled(pixel(at.x + static_cast<double>(x), at.y + 18),
                           pixel(at.x + x + 1.0, at.y + 27), packed(color));
    }
    list_->AddText({at.x, at.y + 29}, packed(ink), low.c_str());
    list_->AddText({at.x + width - ImGui::CalcTextSize(high.c_str()).x, at.y + 29}, packed(ink),
                   high.c_str());
  }

  void keys(const std::string& title, const std::vector<Key>& entries) {
    ImVec2 at = open_card(title, 26 + 17 * static_cast<float>(entries.size()));
    for (auto [name, color, is_line] : entries) {
      at.y += 17;
      color.alpha = 255;
      list_->AddRectFilled({at.x, at.y + 2}, {at.x + 12, at.y + 14}, packed(color), 2);
      list_->AddRect({at.x, at.y + 2}, {at.x + 12, at.y + 14}, packed({0, 0, 0, 70}), 2);
      list_->AddText({at.x + 18, at.y}, packed(ink), name.c_str());
    }
  }

 private:
  static constexpr int width = legend_width;

  ImVec2 open_card(const std::string& title, float height) {
    corner_.y -= height + 8;
    // In a low window, the cards that would cover the north arrow are left out.
    if (corner_.y < 0.4F * ImGui::GetIO().DisplaySize.y) corner_.y = -1000;
    const ImVec2 at{corner_.x - width - 18, corner_.y + 4};
    list_->AddRectFilled({at.x - 10, corner_.y}, {corner_.x - 8, corner_.y + height}, packed(card),
                         5);
    list_->AddText(at, packed(ink), title.c_str());
    return at;
  }

  ImDrawList* list_;
  ImVec2 corner_;
};

void draw_legends(ImDrawList& list, const Workspace& work) {
  Legend legend(list);
  const GroundLook& look = work.scene.patches.look();
  if (work.is_watching) {
    legend.keys("A* over cells", {{"open set", Replay::open_color},
                                  {"closed set", Replay::closed_color},
                                  {"current cell", Replay::current_color},
                                  {"path", Replay::path_color}});
  } else if (work.wash() != nullptr) {
    legend.keys("No route", {{"ground reached", reached_color}});
  } else if (work.is_comparing()) {
    std::vector<Key> routes;
    if (work.editor.plan().route) routes.push_back({"planned", route_color(0)});
    for (std::size_t i = 0; i < std::min<std::size_t>(work.kept().size(), 5); ++i)
      routes.push_back({work.kept()[i].name, route_color(work.kept()[i].number)});
    legend.keys("Routes", routes);
  } else if (work.selected_route() != nullptr && work.has_heights()) {
    legend.ramp("Route grade", grade_ramp, "0%", GradeScale(*work.selected_route()).top_label());
  }
  if (look.isochrone_costs) {
    std::vector<Key> lines;
    lines.reserve(look.isochrones.size());
    for (const double level : look.isochrones)
      lines.emplace_back(format_cost(level, work.editor.options().traveller.model.unit()),
                         isoline_color(lines.size()));
    legend.keys("From the start", lines);
  }
  std::vector<Key> painted;
  for (const Patch* patch : work.scene.patches.visible()) {
    for (const Key& key : patch->keys) add_key(painted, key);
  }
  std::ranges::sort(painted, {}, &Key::name);
  if (!painted.empty() && !look.is_board) legend.keys("On the ground", painted);
  const HeightRange heights = work.scene.overview.style().range;
  if (look.costs && !look.cost_range.empty()) {
    const std::string& unit = work.settings.costs.unit;
    const bool is_plain = unit != "s" && unit != "m";  // The unit then goes in the title.
    const auto text = [&](double cost) {
      return is_plain ? fmt::format("{:.4g}", cost) : format_cost(cost, unit);
    };
    legend.ramp(is_plain && !unit.empty() ? unit : "Cost", cost_ramp, text(look.cost_range.lowest),
                text(look.cost_range.highest));
  } else if (look.surface == Surface::slope) {
    legend.ramp("Ground slope", slope_ramp, "0°", "50° or more");
  } else if (look.surface != Surface::imagery && look.surface != Surface::blocked &&
             work.has_heights()) {
    legend.ramp(look.surface == Surface::contours
                    ? contour_caption(contour_interval(work.scene.overview))
                    : "Elevation",
                *work.scene.overview.style().heights_ramp, length_unit().format(heights.lowest),
                length_unit().format(heights.highest), work.scene.overview.style().top_of_ramp());
  }
}

/// True across the middle of the view.
void draw_scale_bar(ImDrawList& list, const Workspace& work, ImVec2 start) {
  const MapCamera& camera = work.scene.camera;
  const osg::Vec3d middle =
      work.scene.pick_or_level({camera.left + camera.width / 2, camera.height / 2});
  const double per_pixel = (middle - camera.eye()).length() / camera.focal_pixels();
  auto [metres, words] = round_scale(100 * per_pixel);
  const auto length = static_cast<float>(std::round(metres / per_pixel));
  if (camera.pitch_deg < MapCamera::top_down) words += " in the middle";
  list.AddRectFilled({start.x - 6, start.y - 10},
                     {start.x + length + ImGui::CalcTextSize(words.c_str()).x + 14, start.y + 11},
                     packed(card), 4);
  list.AddRectFilled({start.x, start.y - 2}, {start.x + length, start.y + 3}, packed(ink));
  list.AddText({start.x + length + 8, start.y - 7}, packed(ink), words.c_str());
}

void draw_north_arrow(ImDrawList& list, const Workspace& work) {
  const Georeference& dem = *work.study().dem().georeference;
  const double angle = dem.true_north_at(work.scene.frame.to_grid(work.scene.camera.target)) -
                       osg::DegreesToRadians(work.scene.camera.heading_deg);
  const ImVec2 centre{ImGui::GetIO().DisplaySize.x - 40, 40};
  const auto at = [&](double across, double up) {
    return pixel(centre.x + across * std::cos(angle) + up * std::sin(angle),
                 centre.y + across * std::sin(angle) - up * std::cos(angle));
  };
  list.AddCircleFilled(centre, 30, packed(card), 40);
  list.AddTriangleFilled(at(0, 13), at(6, -4), at(-6, -4), packed(alarm));
  list.AddTriangleFilled(at(0, -21), at(-6, -4), at(6, -4), packed({150, 156, 168}));
  list.AddText({at(0, 21).x - 4, at(0, 21).y - 8}, packed(ink), "N");
}

std::string describe_cursor(const Workspace& work) {
  if (!work.under_cursor) return "Point at the ground to read it";
  const GridPoint point = *work.under_cursor;
  const bool is_board = work.study().dem().is_board;
  std::string text =
      work.editor.terrain().geography().describe(is_board ? centre_of(cell_at(point)) : point);
  try {
    Ground ground(work.editor.terrain());
    const Obstacle obstacle = ground.obstacle(cell_at(point));
    if (obstacle != Obstacle::hole && work.has_heights()) {
      const double slope = ground.slope(cell_at(point));
      text += fmt::format("    {}    slope {:.0f}° ({:.0f}%)",
                          length_unit().format(ground.height(point), 1),
                          std::atan(slope) * 180 / std::numbers::pi, slope * 100);
    }
    return obstacle == Obstacle::none
               ? text
               : fmt::format("{}    {}", text, work.study().spell(describe(obstacle)));
  } catch (const Error& error) {
    return work.study().spell(error.what());
  }
}

}  // namespace

void draw_annotations(const Workspace& work) {
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  const MapCamera& camera = work.scene.camera;
  if (work.is_watching) draw_search_numbers(list, work);
  draw_markers(list, work);
  if (has_room_for_legends(camera)) draw_legends(list, work);
  draw_scale_bar(
      list, work,
      pixel(camera.left + 14, camera.height - (work.show_panel || work.under_cursor ? 44 : 19)));
  if (!work.study().dem().is_board) draw_north_arrow(list, work);
  if (work.show_panel || work.under_cursor)
    draw_label(list, pixel(camera.left + 14, camera.height - 11), describe_cursor(work), {0, 1});
  const std::string& failure = work.editor.plan().failure.reason;
  const std::string status =
      work.editor.is_busy()
          ? (work.editor.draft().design.has("standard") ? "Designing..." : "Planning...")
      : !work.show_panel && !failure.empty()  ? failure
      : work.files.question == Question::open ? ""
                                              : work.files.message;
  if (!status.empty())
    draw_label(list, pixel(camera.left + 14, 11), status, {0, 0}, camera.width - 100);
  const Design* design = work.selected_line()->design();
  if (const auto metres = work.hovered_m ? work.hovered_m : work.travelled_m;
      metres && design != nullptr) {
    const Station& station = design->station_near(*metres);
    // The card keeps to the half of the view that its station is not in.
    const bool is_above =
        on_screen(work, design->plane.to_grid(station.at)).value_or(ImVec2()).y > camera.height / 2;
    draw_cross_section(work, *design, station,
                       {camera.left + 8, is_above ? 40 : camera.height - 232});
  }
}

}  // namespace switchback::view
