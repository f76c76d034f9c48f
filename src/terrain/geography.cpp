#include "switchback/terrain/geography.h"

#include <fmt/format.h>

#include "switchback/base/error.h"

namespace switchback {

FlatGeography::FlatGeography(double col_metres, double row_metres)
    : metric_{col_metres * col_metres, 0, row_metres * row_metres} {
  if (!(col_metres > 0 && row_metres > 0 && std::isfinite(metric_.determinant()))) {
    throw InputError(fmt::format("cells of {} x {} m are not possible", col_metres, row_metres));
  }
}

std::string FlatGeography::describe(GridPoint point) const {
  return fmt::format("{:.7g},{:.7g}", point.col, point.row);
}

}  // namespace switchback
