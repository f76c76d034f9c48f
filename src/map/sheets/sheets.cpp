// What goes on which sheet.

#include "switchback/map/sheets.h"

#include <fmt/format.h>

#include <numbers>

#include "map/sheets/drawings.h"
#include "switchback/base/units.h"
#include "switchback/text/design_summary.h"

namespace switchback {
namespace {

constexpr double a3_width = 1190.55;
constexpr double a3_height = 841.89;
constexpr Area body{28, 28, a3_width - 56, a3_height - 90};

struct Listing {
  std::vector<std::string> header;
  std::vector<std::vector<std::string>> rows{};
};

std::vector<Listing> listings_of(const Design& design) {
  const auto number = [](double metres, int decimals) {
    return with_thousands(metres / length_unit().size, decimals);
  };
  Listing curves{{"Curve", "Start", "Turns", "Radius", "Angle", "Length"}};
  for (const Element& arc : design.alignment.elements) {
    if (!arc.is_arc()) continue;
    curves.rows.push_back({fmt::format("C{}", curves.rows.size() + 1),
                           format_station(arc.station_m, 1), arc.curvature > 0 ? "left" : "right",
                           number(arc.radius_m(), 1),
                           fmt::format("{:.1f}°", std::abs(arc.turn()) * 180 / std::numbers::pi),
                           number(arc.length_m, 1)});
  }
  Listing walls{{"Wall", "Start", "Side", "Holds", "Height", "Length"}};
  for (const Wall& wall : design.walls) {
    walls.rows.push_back({fmt::format("W{}", walls.rows.size() + 1),
                          format_station(wall.station_m, 1), wall.is_left ? "left" : "right",
                          wall.holds_cut ? "cut" : "fill", number(wall.height_m, 2),
                          number(wall.length_m, 1)});
  }
  const auto percent = [](double grade) { return fmt::format("{:+.2f}%", 100 * grade); };
  Listing vertical{{"Vertical", "PVI", "Height", "Length", "In", "Out"}};
  const Profile& knots = design.alignment.profile;
  for (const Knot* from = knots.data(); from < &knots.back(); ++from) {
    const double run = from[1].station_m - from->station_m;
    if (std::abs(from[1].grade - from->grade) < 1e-10) continue;
    vertical.rows.push_back({fmt::format("V{}", vertical.rows.size() + 1),
                             format_station(from->station_m + run / 2, 1),
                             number(from->height_m + from->grade * run / 2, 2), number(run, 1),
                             percent(from->grade), percent(from[1].grade)});
  }
  const auto breaks = [&](const std::string& kind, const std::vector<Station>& places) {
    Listing listing{{kind, "Middle", "Height", "Grade"}};
    for (const Station& at : places) {
      listing.rows.push_back({fmt::format("{}{}", kind[0], listing.rows.size() + 1),
                              format_station(at.station_m, 1), number(at.height_m, 2),
                              percent(at.grade)});
    }
    return listing;
  };
  return {curves, walls, breaks("Landing", design.landings), breaks("Reversal", design.reversals),
          vertical};
}

class SheetSet {
 public:
  SheetSet(const DesignSet& set, const Terrain& terrain, const Control& control)
      : set_(&set), ground_(terrain), control_(&control) {}

  void add(const Design& design) {
    design_ = &design;
    add_overview();
    draw_profile(pages_, {body.left, body.top, body.width, 470}, design, design.stations);
    draw_mass_haul(pages_, {body.left, body.top + 485, body.width, body.height - 485},
                   design.stations);
    end_sheet("Profile and mass haul");
    add_details();
    add_listings();
  }
  std::string finish(const Recipe& recipe) {
    pages_.set_subject(recipe.text());
    return pages_.finish();
  }

 private:
  void add_overview() {
    constexpr double column = 270;
    draw_plan(pages_, {body.left, body.top, body.width - column, body.height}, *design_,
              design_->stations, ground_, false);
    Pixel at{body.right() - column + 14, body.top + 8};
    const auto list = [&](const std::string& title, const Figures& figures) {
      pages_.text(at, title, {.size = 10, .is_bold = true});
      for (const auto& [label, value] : figures) {
        at.y += 13;
        pages_.text(at, label, {.size = 7.5, .color = ink::grey});
        pages_.text({at.x + 78, at.y}, value, {.size = 7.5});
      }
      at.y += 30;
    };
    list("Quantities", quantities_of(*design_));
    list("Standard", limits_of(design_->standard));
    const auto place = [&](const Station& station) {
      const PlanePoint in_units = station.at * (1 / set_->system.unit_m);
      return fmt::format("E {:.2f}  N {:.2f}{}", in_units.x, in_units.y,
                         set_->system.unit_m == 1 ? " (m)" : "");
    };
    list("Setting out", {{"Start", place(design_->stations.front())},
                         {"End", place(design_->stations.back())},
                         {"North", "grid north"}});
    end_sheet("Plan and quantities");
  }

  /// Even lengths, at which the formation is some millimetres wide on paper.
  void add_details() {
    constexpr double column = 230;
    constexpr int sections = 5;
    constexpr double most_sheets = 40;
    const Stations all = design_->stations;
    const double length_m = design_->total.length_m;
    const double part_m =
        round_length(std::max(240 * design_->standard.width_m, 1.5 * length_m / most_sheets), 1);
    const int count = std::max(1, static_cast<int>(std::ceil(length_m / part_m - 0.15)));
    const auto station_near = [&](double metres) {
      return &design_->station_near(metres) - all.data();
    };
    for (int i = 0; i < count; ++i) {
      const double to_m = i + 1 == count ? length_m : (i + 1) * part_m;
      const Stations shown = all.first(station_near(to_m) + 1).subspan(station_near(i * part_m));
      draw_plan(pages_, {body.left, body.top, body.width - column, 470}, *design_, shown, ground_,
                true);
      draw_profile(pages_, {body.left, body.top + 478, body.width - column + 8, body.height - 478},
                   *design_, shown);
      std::array<const Station*, sections> cut{};
      double half_m = 1.5 * design_->standard.width_m;
      for (int k = 0; k < sections; ++k) {  // The largest of each fifth.
        const Stations fifth(shown.begin() + (std::ssize(shown) - 1) * k / sections,
                             shown.begin() + (std::ssize(shown) - 1) * (k + 1) / sections + 1);
        cut[k] = &*std::ranges::max_element(
            fifth, {}, [](const Station& at) { return at.cut_m2 + at.fill_m2; });
        half_m = std::max({half_m, 1.1 * cut[k]->left.offset_m, 1.1 * cut[k]->right.offset_m,
                           0.95 * std::abs(cut[k]->left.height_m - cut[k]->right.height_m)});
      }
      for (int k = 0; k < sections; ++k) {
        const double height = body.height / sections;
        draw_section(pages_,
                     {body.right() - column + 10, body.top + k * height, column - 10, height - 6},
                     *design_, *cut[k], ground_, half_m);
      }
      end_sheet(fmt::format("Plan, profile and largest sections, {} to {}",
                            format_station(i * part_m), format_station(to_m)));
    }
  }

  void add_listings() {
    constexpr int columns = 4;
    constexpr std::size_t rows = 68;
    const std::string title = fmt::format("Curves and structures, in {}", length_unit().symbol);
    int column = 0;
    for (const Listing& listing : listings_of(*design_)) {
      for (std::size_t first = 0; first < listing.rows.size(); first += rows, ++column) {
        if (column == columns) {
          end_sheet(title);
          column = 0;
        }
        Pixel at{body.left + column * body.width / columns, body.top + 6};
        const auto write = [&](const std::vector<std::string>& cells, bool is_bold) {
          for (int k = 0; k < std::ssize(cells); ++k)
            pages_.text({at.x + 30 + 44 * k, at.y}, cells[k], {.align = 1, .is_bold = is_bold});
          at.y += 10.8;
        };
        write(listing.header, true);
        for (std::size_t i = first; i < std::min(first + rows, listing.rows.size()); ++i)
          write(listing.rows[i], false);
      }
    }
    if (column > 0) end_sheet(title);
  }

  void end_sheet(const std::string& title) {
    control_->check();
    const Area block{body.left, body.bottom() + 10, body.width, 26};
    const double y = block.top + block.height / 2;
    pages_.frame(block, ink::black, 0.8);
    pages_.text({block.left + 10, y},
                design_->name.empty() ? title : fmt::format("{} ({})", title, design_->name),
                {.size = 10, .is_bold = true});
    pages_.text({block.right() - 70, y},
                fmt::format("Standard: {}      Coordinates: {}      From a DEM; check on the "
                            "ground before building",
                            design_->standard.name, describe(set_->system)),
                {.align = 1});
    pages_.text({block.right() - 10, y}, fmt::format("Sheet {}", ++sheets_),
                {.size = 9, .align = 1, .is_bold = true});
    pages_.end_page();
  }

  const DesignSet* set_;
  Ground ground_;
  const Control* control_;
  const Design* design_ = nullptr;
  Canvas pages_{Canvas::Kind::pdf, a3_width, a3_height};
  int sheets_ = 0;
};

}  // namespace

std::string to_sheets(const DesignSet& set, const Terrain& terrain, const Control& control,
                      const Recipe& recipe) {
  SheetSet sheets(set, terrain, control);
  for (const Design& design : set.designs) sheets.add(design);
  return sheets.finish(recipe);
}

}  // namespace switchback
