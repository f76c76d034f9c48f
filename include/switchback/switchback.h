#pragma once

// Everything in switchback::io and switchback::core that a program is likely to need.

#include "switchback/analysis/alternatives.h"
#include "switchback/analysis/matrix.h"
#include "switchback/analysis/surface.h"
#include "switchback/io/dem.h"
#include "switchback/io/layers.h"
#include "switchback/io/network.h"
#include "switchback/io/places.h"
#include "switchback/io/quantities.h"
#include "switchback/io/summary.h"
#include "switchback/io/tables.h"
#include "switchback/io/writers.h"
#include "switchback/route/planner.h"
#include "switchback/route/stops.h"
#include "switchback/threads.h"
