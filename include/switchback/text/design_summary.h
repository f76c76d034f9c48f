#pragma once

#include <string>
#include <vector>

#include "switchback/design/design.h"
#include "switchback/text/summary.h"

namespace switchback {

Figures quantities_of(const Design& design);
/// Its limits, without its prices.
Figures limits_of(const Standard& standard);

/// One line: "cost 412,000, 5.20 km, cut 14,300 m³, fill 9100 m³".
std::string headline(const Design& design);
/// Several lines: the quantities, and where the walls are.
std::string summarize(const Design& design, const Geography& geography);
/// "1+240   512.4 m   +8.0%   cut 1.2 m".
std::string describe(const Station& station);
/// "left, holds fill".
std::string describe(const Wall& wall);

}  // namespace switchback
