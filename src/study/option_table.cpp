// Every option and command, declared once.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "study/job.h"
#include "switchback/layers/standards.h"

namespace switchback {
namespace {

using enum OptionKind;
constexpr bool repeats = true;

OptionTable operator+(OptionTable table, const OptionTable& more) {
  table.append_range(more);
  return table;
}

OptionTable grouped(const std::string& group, OptionTable table) {
  for (OptionInfo& row : table) row.group = group;
  return table;
}

std::string one_of(const std::vector<std::string>& names) {
  return fmt::to_string(fmt::join(names, "|"));
}

OptionTable traveller_options() {
  return {
      {"model", input, "NAME|FILE",
       fmt::format("{}, cost, or a CSV of grade_pct and speed_kmh or cost",
                   fmt::join(CostModel::names(), ", ")),
       "tobler"},
      {"speed", value, "SPEED", "Your speed on the level, such as 4km/h"},
      {"critical_grade", value, "GRADE", "For `model` wheeled", "12%"},
      {"body_mass", value, "MASS", "For `model` pandolf", "70kg"},
      {"load", value, "MASS", "For `model` pandolf", "0kg"},
      {"max_grade", value, "GRADE", "Steepest climb or descent, such as 12% or 7deg"},
      {"max_climb", value, "GRADE", "Steepest climb, where it differs"},
      {"max_descent", value, "GRADE", "Steepest descent, where it differs"},
      {"neighbors", value, one_of(names_in(neighbor_choices)), "Any direction, or so many moves"},
      {"cut_corners", value, one_of(names_in(corner_rules)), "With 8 neighbors", "never"},
  };
}

OptionTable ground_options() {
  return {
      {"max_slope", value, "GRADE", "Steeper cells are cliffs; 90deg turns it off", "45deg"},
      {"allow_sea", flag, "", "Open the sea, and land at or below 0 m"},
      {"avoid_level", flag, "", "Block level ground at any height, as lakes"},
      {"min_elevation", value, "HEIGHT", "Block lower ground"},
      {"max_elevation", value, "HEIGHT", "Block higher ground"},
      {"cell_size", value, "DISTANCE", "Plan on a coarser or finer grid than the DEM's"},
      {"snap", value, "DISTANCE", "Move a stop on a blocked cell this far at most"},
  };
}

OptionTable layer_options() {
  return {
      {"avoid", input, "FILE", "Polygons, lines, points or non-zero cells to keep out of", "",
       repeats},
      {"clearance", value, "DISTANCE", "Keep this far from every `avoid`"},
      {"within", input, "FILE", "Stay inside these polygons or non-zero cells", "", repeats},
      {"friction", input, "FILE", "Cost multipliers or land cover; several multiply", "", repeats},
      {"penalty", input, "FILE", "As `friction`, but it only steers, and is no part of the time",
       "", repeats},
      {"classes", input, "TABLE",
       "For the file before it: value,factor or class,speed,mode; or nlcd, worldcover", "",
       repeats},
      {"factor", value, "N|NAME", "For the vector file before it: one factor, or an attribute", "",
       repeats},
      {"cost", input, "FILE",
       "A raster of costs for a metre, added to the model's; it needs no DEM"},
      {"cost_unit", value, "UNIT", "Of `cost`, or of a model's table: min/m, h/km, EUR/m"},
      {"where", value, "SQL", "Keep only these features of the file before it", "", repeats},
      {"trails", input, "FILE", "Lines to follow, or an OpenStreetMap extract", "", repeats},
      {"stay_on_trails", flag, "", "Leave them only to reach a stop"},
      {"off_trail", value, "FACTOR", "The cost of all other ground", "5/3"},
      {"trails_open", input, "FILE", "A layer whose closed areas trails may pass through", "",
       repeats},
  };
}

OptionTable machine_options() {
  return {
      {"crs", value, "CRS|dem", "The system that points are given in, if not longitude,latitude"},
      {"dem_crs", value, "CRS|local", "Supply or correct the DEM's system"},
      {"z_unit", value, "m|ft|us-ft", "Supply or correct the DEM's height unit"},
      {"raw_heights", flag, "", "Keep the terraces of heights stored in coarse steps"},
      {"units", value, one_of(names_in(unit_systems)), "Of summaries, pictures and sheets",
       "metric"},
      {"imagery", input, "FILE", "A georeferenced picture for the ground of maps and 3D views"},
      {"threads", value, "N", "Fewer than all cores; results do not depend on it"},
      {"memory", value, "SIZE", "A bound, such as 2GB, in place of most of what there is"},
      {"allow_network", flag, "", "Let local files, such as a VRT, name remote sources"},
  };
}

OptionInfo outputs(std::initializer_list<Content> kinds, const std::string& otherwise = {}) {
  return {"output", output, "FILE", extensions_for(kinds) + otherwise, "", repeats};
}

OptionTable design_options() {
  OptionTable stops = stop_options();
  std::erase_if(stops, [](const OptionInfo& row) {
    return row.name == "round_trip" || row.name == "best_order";
  });
  return stops +
         OptionTable{
             {"to_nearest", input, "FILE",
              "Join the cheapest place on a file's features, such as roads"},
             {"track", input, "FILE", "In place of stops: a drawn line to design along"},
             {"track_offset", value, "DISTANCE",
              "How far it may leave that line; by default twice the radius or more"},
             {"standard", input, "NAME|FILE",
              fmt::format("{}, or a TOML file", fmt::join(standard_names(), ", "))},
             {"width", value, "DISTANCE",
              "Of the formation. This, the next three and `max_grade` override the standard"},
             {"min_radius", value, "DISTANCE", "Of the centre line"},
             {"max_cut", value, "HEIGHT", "On the centre line"},
             {"max_fill", value, "HEIGHT", "On the centre line"},
             {"alternatives", value, "N", "Up to N designs that really differ"},
             {"stake_spacing", value, "DISTANCE",
              "Between stakes: 20m, or 50ft with imperial `units`"},
             {"curves", output, "FILE", "A .csv that lists the curves"},
             outputs({Content::designs}, "; with none, it is printed")};
}

std::vector<std::string> refused_by_design() {
  std::vector<std::string> names{"trails", "stay_on_trails", "off_trail", "trails_open",
                                 "cost_unit"};
  names.append_range(travel_options);
  return names;
}

std::vector<Command> make_commands() {
  const std::string printed = "; with none, it is printed";
  const OptionInfo start_cost{"start_cost", value, "NAME",
                              "The attribute with the cost of starting at each feature"};
  const OptionInfo part{"part", value, "I/N",
                        "Do only this share of the work, on one of N machines"};
  const Options ends{{"from", "-84.39,36.70"}, {"to", "-84.23,36.49"}};
  return {
      {"route",
       "Plan the cheapest route",
       stop_options() +
           OptionTable{{"pairs", input, "FILE",
                        "Many routes: CSV of from_lon,from_lat,to_lon,to_lat; lines; or .scen"},
                       {"to_nearest", input, "FILE", "Go to the cheapest feature of a file"},
                       start_cost,
                       {"alternatives", value, "N", "Up to N routes that really differ"},
                       {"dem_error", value, "HEIGHT",
                        "Plan again on heights with an error of this standard deviation"},
                       {"error_range", value, "DISTANCE",
                        "How far apart errors stay alike; by default 10 cells"},
                       {"runs", value, "N",
                        "How many times; a .tif counts those that pass each cell", "100"},
                       {"seed", value, "N", "Another gives other errors", "1"},
                       part,
                       {"search", value, one_of(names_in(search_kinds)),
                        "The second is the slower reference", "tiles"},
                       outputs({Content::routes, Content::raster}, printed)},
       Options(ends).add("output", "route.geojson").add("output", "route.png"),
       run_route,
       {"from", "via", "to", "output", "max_grade", "speed", "avoid", "trails"}},
      {"measure",
       "Price an existing line",
       {{"track", input, "FILE", "A recorded or drawn line: GPX, GeoJSON, KML, CSV"},
        {"clean", value, one_of(names_in(cleanings)),
         "Take out rests and GPS wander; auto does for a recording", "auto"},
        {"against", input, "FILE", "A known line to compare it with"},
        {"buffer", value, "DISTANCE", "What counts as near that line", "100m"},
        outputs({Content::routes}, printed)},
       {{"track", "huts.csv"}, {"max_grade", "20%"}},
       run_measure,
       {"track", "output", "max_grade", "speed"}},
      {"surface",
       "The cost from sources to every cell",
       {{"from", input, "P|FILE", "A source, or a file of them; repeat it for more", "", repeats},
        start_cost,
        {"reverse", flag, "", "The cost of travel to the sources"},
        {"max_cost", value, "COST", "Stop there, such as 3h"},
        {"isochrones", value, "COSTS", "Polygons for a vector output, such as 30min,1h,2h"},
        {"per_source", flag, "", "Those polygons for each source alone"},
        {"nearest", output, "FILE",
         "Each cell's cheapest source: a .tif of numbers from 1, polygons or a map", "", repeats},
        {"population", input, "FILE", "A raster of people, to count by source and band in a .csv"},
        {"zones", input, "FILE", "Districts to split that table by: polygons or a raster"},
        {"zone_name", value, "NAME", "The attribute that names them"},
        outputs({Content::raster, Content::areas, Content::map, Content::coverage})},
       {{"from", "-84.25,36.59"},
        {"isochrones", "1h,2h"},
        {"output", "cost.tif"},
        {"output", "isochrones.geojson"}},
       run_surface,
       {"from", "isochrones", "output", "speed", "avoid", "trails"}},
      {"corridor",
       "The cost of the best route through each cell",
       {{"from", input, "P|FILE",
         "The start: longitude,latitude; or the best place on a file's features"},
        {"to", input, "P|FILE", "The goal"},
        start_cost,
        {"within_pct", value, "N", "Keep only the ground within N% of the best"},
        outputs({Content::raster, Content::areas, Content::map})},
       Options(ends).add("within_pct", "5").add("output", "corridor.tif"),
       run_corridor,
       {"from", "to", "within_pct", "output"}},
      {"matrix",
       "The costs between all pairs of points",
       {{"points", input, "FILE", "CSV, GeoJSON, GPX, KML or GeoPackage"},
        {"to_points", input, "FILE", "Destinations, if they differ from `points`"},
        start_cost,
        {"max_cost", value, "COST", "Leave dearer pairs empty, and search no further"},
        part,
        {"routes", output, "FILE", "Write the routes too"},
        outputs({Content::matrix}, printed)},
       {{"points", "huts.csv"}, {"output", "matrix.csv"}},
       run_matrix,
       {"points", "to_points", "output", "speed"}},
      {"network",
       "Join many sites, or count the routes between them",
       {{"points", input, "FILE", "The sites: points or regions"},
        {"grid", value, "DISTANCE", "In place of `points`: sites this far apart, all linked"},
        {"links", value, "tree|all|K",
         "The cheapest spanning tree, all pairs, or each site's K nearest"},
        {"max_cost", value, "COST", "No link costs more"},
        part,
        outputs({Content::matrix, Content::routes, Content::raster}, printed)},
       {{"points", "huts.csv"}, {"output", "network.gpkg"}, {"output", "network.png"}},
       run_network,
       {"points", "links", "output"}},
      {"design",
       "Design a road or trail that can be built",
       design_options(),
       {{"from", "-84.39,36.70"},
        {"to", "-84.37,36.68"},
        {"standard", "forest-road"},
        {"output", "road.geojson"},
        {"output", "road.pdf"}},
       run_design,
       {"from", "to", "standard", "output", "avoid"},
       refused_by_design()},
      {"info", "Describe a DEM and suggest a route on it", {}, {}, run_info},
  };
}

}  // namespace

const OptionTable& study_options() {
  static const OptionTable table =
      grouped("Traveller", traveller_options()) + grouped("Ground", ground_options()) +
      grouped("Layers (FILE:NAME picks a layer or band; most can be repeated)", layer_options()) +
      grouped("Files and machine", machine_options());
  return table;
}

const OptionTable& stop_options() {
  static const OptionTable table{
      {"from", input, "P|FILE",
       "The start: longitude,latitude; or the best place on a file's features"},
      {"via", input, "P|FILE", "A stop on the way; repeat it for more", "", repeats},
      {"to", input, "P|FILE", "The goal"},
      {"points", input, "FILE", "The stops in order: CSV, GeoJSON, GPX, KML, GeoPackage"},
      {"round_trip", flag, "", "Plan the way back to the start too"},
      {"best_order", flag, "", "Visit the stops after the first in the cheapest order"},
  };
  return table;
}

const std::vector<Command>& commands() {
  static const std::vector<Command> table = make_commands();
  return table;
}

}  // namespace switchback
