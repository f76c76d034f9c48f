#include <fmt/format.h>

#include <map>

#include "switchback/text/quantities.h"
#include "switchback/text/summary.h"

namespace switchback {

std::string band_name(const CoverageRow& row, std::string_view unit) {
  if (row.access == Access::outside) return "outside the DEM";
  if (row.access == Access::blocked) return "blocked";
  if (row.access == Access::unreached) return "not reached";
  if (row.access == Access::beyond_bands) return "over " + format_cost(row.cost_from, unit);
  if (row.cost_to == infinity) return "reached";
  return (row.cost_from == 0 ? "up" : format_cost(row.cost_from, unit)) + " to " +
         format_cost(row.cost_to, unit);
}

std::string summarize(const CoverageTable& table, std::string_view unit) {
  std::map<std::pair<Access, double>, CoverageRow> bands;
  double everyone = 0;
  for (const CoverageRow& row : table.rows) {
    everyone += row.people;
    const auto [band, is_new] = bands.try_emplace({row.access, row.cost_from}, row);
    if (is_new) continue;
    band->second.people += row.people;
    band->second.area_m2 += row.area_m2;
  }
  const Unit length = long_length_unit();
  std::string text;
  for (const auto& [order, band] : bands) {
    text += fmt::format("  {:<26}", band_name(band, unit));
    if (table.has_people)
      text += fmt::format("{:>11.0f} people {:5.1f}%", band.people,
                          100 * band.people / std::max(everyone, 1e-30));
    if (band.access != Access::outside)
      text +=
          fmt::format("{:>11.2f} {}²", band.area_m2 / (length.size * length.size), length.symbol);
    text += '\n';
  }
  return text;
}

}  // namespace switchback
