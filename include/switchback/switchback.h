#pragma once

// Everything in switchback::io and switchback::core that a program is likely to need.

#include "switchback/analysis/alternatives.h"
#include "switchback/analysis/matrix.h"
#include "switchback/analysis/surface.h"
#include "switchback/base/resources.h"
#include "switchback/dem/dem.h"
#include "switchback/gis/network.h"
#include "switchback/io/writers.h"
#include "switchback/layers/layers.h"
#include "switchback/layers/overlays.h"
#include "switchback/layers/tables.h"
#include "switchback/places/places.h"
#include "switchback/route/planner.h"
#include "switchback/route/recording.h"
#include "switchback/route/stops.h"
#include "switchback/search/cell_search.h"
#include "switchback/search/tile_search.h"
#include "switchback/study/commands.h"
#include "switchback/text/quantities.h"
#include "switchback/text/summary.h"
#include "switchback/trails/network.h"
