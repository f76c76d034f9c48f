#include <gtest/gtest.h>

#include "dem/board.h"
#include "switchback/layers/tables.h"
#include "switchback/route/planner.h"
#include "switchback/terrain/ground.h"
#include "switchback/text/quantities.h"
#include "switchback/text/recipe.h"
#include "switchback/text/typed_point.h"

namespace switchback {
namespace {

TEST(Points, ReadInEveryCommonSpelling) {
  for (const char* text :
       {"-121.75,46.85", " -121.75 , 46.85 ", "-121.75 46.85", "\u2212121.75;+46.85",
        "46.85N,121.75W", "121.75w 46.85n", "N46.85 W121.75", "46°51'N 121°45'W",
        "46° 51′ 00″ N, 121° 45′ 0.0″ W", "46 51 N 121 45 W", "46.85°N, 121.75°W"}) {
    const TypedPoint point = parse_point(text).value_or(TypedPoint{});
    EXPECT_DOUBLE_EQ(point.x, -121.75) << text;
    EXPECT_DOUBLE_EQ(point.y, 46.85) << text;
  }
  EXPECT_DOUBLE_EQ(parse_point("8E 46N").value().x, 8);
  for (const char* text : {"", "1", "1,2,3", "1-2", "nan,1", "1,inf", "1e999,2", "46N,47N",
                           "46N,121", "95N,1E", "46°61'N 1E", "--1,2", "-121,75,46,85"}) {
    EXPECT_FALSE(parse_point(text).has_value()) << text;
  }
}

TEST(Quantities, CarryTheirUnits) {
  EXPECT_DOUBLE_EQ(parse_grade("12 %", "x"), 0.12);
  EXPECT_DOUBLE_EQ(parse_grade("45DEG", "x"), 1);
  EXPECT_EQ(parse_grade("90deg", "x"), infinity);
  EXPECT_DOUBLE_EQ(parse_distance("1.5km", "x"), 1500);
  EXPECT_DOUBLE_EQ(parse_height("-100ft", "x"), -30.48);
  EXPECT_DOUBLE_EQ(parse_speed("3.6km/h", "x"), 1);
  EXPECT_DOUBLE_EQ(parse_cost("1h 30min", "s", "x"), 5400);
  EXPECT_DOUBLE_EQ(parse_cost("2km", "m", "x"), 2000);
  EXPECT_EQ(parse_costs("2h,30min", "s", "x"), (std::vector<double>{1800, 7200}));
  EXPECT_EQ(parse_size("2GB", "x"), std::size_t{2} << 30);
  EXPECT_DOUBLE_EQ(parse_factor("5/3", "x"), 5.0 / 3);
  for (const char* text : {"12", "-1%", "91deg", "nan%", "1e400%", "%", ""})
    EXPECT_THROW(parse_grade(text, "x"), InputError) << text;
  for (const char* text : {"30m", "1h30", "0", "-1h", "1h,", ""})
    EXPECT_THROW(parse_cost(text, "s", "x"), InputError) << text;
  EXPECT_THROW(parse_cost("3h", "kJ", "x"), InputError);
}

TEST(Quantities, AreWrittenForPeople) {
  EXPECT_EQ(format_cost(3599.7, "s"), "1 h");
  EXPECT_EQ(format_cost(7500, "s"), "2 h 05 min");
  EXPECT_EQ(format_cost(95, "s"), "1 min 35 s");
  EXPECT_EQ(format_distance(12345), "12.35 km");
}

TEST(Tables, ReadAsSpreadsheetsSaveThem) {
  for (const char* text :
       {"grade_pct,speed_kmh\n-10,5.4\n10,1.8\n",
        "My speeds;;\r\n\r\nSpeed (km/h);Grade_PCT;\r\n5,4;-10;\r\n;;\r\n1,8;10%;\r\n",
        "grade_pct\tspeed_kmh\r-10\t5.4\r10\t1.8",
        "\"grade_pct\",\"speed_kmh\"\n\"-10\",\"5,4\"\n 10 , 1.8 \n"}) {
    EXPECT_DOUBLE_EQ(parse_speed_table(text, "t.csv").pace(0), 1) << text;
  }
}

TEST(Tables, NameTheLineOfABadRow) {
  for (const char* row :
       {"1,abc", "1,0", "1,2,5", "1,\"1,000\"", "1,\"2", "5\",1\n6\",2", "1,", "11,4"}) {
    try {
      const ClassTable table(std::string("title\n\nvalue,factor\n11,blocked\n") + row + "\n12,1\n",
                             "c.csv");
      ADD_FAILURE() << row;
    } catch (const InputError& error) {
      EXPECT_TRUE(std::string(error.what()).starts_with("c.csv, line 5:")) << error.what();
    }
  }
}

TEST(Recipes, NameNothingPrivate) {
  for (const char* path : {"/home/kim/dem.tif", "https://kim:secret@example.org/a/dem.tif?key=a/b",
                           "/vsicurl/https://example.org/dem.tif#x", "tiles/dem.tif/"})
    EXPECT_EQ(public_name(path), "dem.tif");
  EXPECT_EQ(public_name("/home/client#2/a@2m?.gpkg:roads"), "a@2m?.gpkg:roads");
  EXPECT_EQ(public_name("PG:dbname=gis password=se/cret"), "remote");
  EXPECT_EQ(public_name("/a/b.gpkg:roads|subset=k='x/y'"), "b.gpkg:roads|subset=k='x/y'");
}

TEST(Boards, WaterAndLandDoNotConnect) {
  const Dem board =
      parse_board("type octile\r\nheight 2\r\nwidth 4\r\nmap\r\n.SWW\r\nGT@W\r\n", "b.map");
  const Planner planner(board.terrain, {{CostModel::named("distance")}, 8});
  EXPECT_DOUBLE_EQ(planner.plan({{{0, 1}}, {{1, 0}}}).route.value().total.cost, 2);
  EXPECT_DOUBLE_EQ(planner.plan({{{2, 0}}, {{3, 1}}}).route.value().total.cost, 2);
  EXPECT_THROW(static_cast<void>(planner.plan({{{0, 0}}, {{3, 0}}})), StopError);
  for (const char* text : {"", "height 2\nwidth 2\nmap\n..\n", "height 1\nwidth 2\nmap\n...\n",
                           "height 1\nwidth 1\nmap\n?\n", "height 99999999999\n"}) {
    EXPECT_THROW(parse_board(text, "b.map"), InputError) << text;
  }
}

}  // namespace
}  // namespace switchback
