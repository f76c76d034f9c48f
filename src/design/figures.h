#pragma once

#include "design/bend.h"
#include "design/ground/survey.h"

namespace switchback {

/// Surveys a line for its stations, stakes, walls and totals.
Design design_of(Site& site, const Rules& rules, const Brief& brief, const Layout& layout);

}  // namespace switchback
