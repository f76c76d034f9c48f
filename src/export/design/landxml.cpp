#include <cpl_conv.h>
#include <cpl_minixml.h>
#include <fmt/chrono.h>
#include <fmt/format.h>

#include "export/design/parts.h"

namespace switchback {
namespace {

using Attributes = std::initializer_list<std::pair<const char*, std::string>>;

CPLXMLNode* add(CPLXMLNode* parent, const char* name, Attributes attributes = {},
                const std::string& text = {}) {
  CPLXMLNode* node = CPLCreateXMLNode(parent, CXT_Element, name);
  for (const auto& [key, value] : attributes) CPLAddXMLAttributeAndValue(node, key, value.c_str());
  if (!text.empty()) CPLCreateXMLNode(node, CXT_Text, text.c_str());
  return node;
}

/// Adds children at once, where `add` would walk past all the earlier ones.
class Children {
 public:
  explicit Children(CPLXMLNode* parent) : parent_(parent) {}

  CPLXMLNode* operator()(const char* name, Attributes attributes = {},
                         const std::string& text = {}) {
    CPLXMLNode* node = add(last_ == nullptr ? parent_ : nullptr, name, attributes, text);
    if (last_ != nullptr) last_->psNext = node;
    return last_ = node;
  }

 private:
  CPLXMLNode* parent_;
  CPLXMLNode* last_ = nullptr;
};

/// Writes lengths in the unit of the coordinates, which is metres unless it is a foot.
class AlignmentWriter {
 public:
  explicit AlignmentWriter(double unit_m) : unit_m_(is_a_foot(unit_m) ? unit_m : 1) {}

  void add_units(CPLXMLNode* units) const {
    if (unit_m_ == 1) {
      add(units, "Metric",
          {{"areaUnit", "squareMeter"},
           {"linearUnit", "meter"},
           {"volumeUnit", "cubicMeter"},
           {"temperatureUnit", "celsius"},
           {"pressureUnit", "milliBars"}});
    } else {
      add(units, "Imperial",
          {{"areaUnit", "squareFoot"},
           {"linearUnit", unit_m_ > 0.3048001 ? "USSurveyFoot" : "foot"},
           {"volumeUnit", "cubicYard"},
           {"temperatureUnit", "fahrenheit"},
           {"pressureUnit", "inHG"}});
    }
  }

  void add_alignment(CPLXMLNode* alignments, const Design& design) const {
    const std::string name = name_of(design);
    CPLXMLNode* alignment =
        add(alignments, "Alignment",
            {{"name", name}, {"length", number(design.alignment.length_m())}, {"staStart", "0"}});
    add_plan(add(alignment, "CoordGeom"), design.alignment.elements);
    CPLXMLNode* profile = add(alignment, "Profile", {{"name", name}});
    std::string ground;
    for (const Station& at : design.stations)
      ground += (ground.empty() ? "" : " ") + pair(at.station_m, at.ground_m);
    add(add(profile, "ProfSurf", {{"name", "ground"}}), "PntList2D", {}, ground);
    add_profile(add(profile, "ProfAlign", {{"name", name}}), design.alignment.profile);
  }

 private:
  [[nodiscard]] std::string number(double metres) const {
    return fmt::format("{:.6f}", metres / unit_m_);
  }
  [[nodiscard]] std::string pair(double first, double second) const {
    return number(first) + " " + number(second);
  }
  [[nodiscard]] std::string point(PlanePoint at) const {
    return pair(at.y, at.x);
  }  // Northing first.

  void add_plan(CPLXMLNode* geometry, const std::vector<Element>& elements) const {
    Children append(geometry);
    for (const Element& one : elements) {
      CPLXMLNode* node = one.is_arc() ? append("Curve", {{"rot", one.curvature > 0 ? "ccw" : "cw"},
                                                         {"crvType", "arc"},
                                                         {"radius", number(one.radius_m())}})
                                      : append("Line");
      CPLAddXMLAttributeAndValue(node, "length", number(one.length_m).c_str());
      CPLAddXMLAttributeAndValue(node, "staStart", number(one.station_m).c_str());
      add(node, "Start", {}, point(one.start));
      if (one.is_arc()) add(node, "Center", {}, point(one.centre()));
      add(node, "End", {}, point(one.end()));
    }
  }

  /// The grades at the two ends of a parabola meet over its middle.
  void add_profile(CPLXMLNode* line, const Profile& knots) const {
    Children append(line);
    append("PVI", {}, pair(knots.front().station_m, knots.front().height_m));
    for (std::size_t i = 1; i < knots.size(); ++i) {
      const Knot& from = knots[i - 1];
      const double run = knots[i].station_m - from.station_m;
      if (std::abs(knots[i].grade - from.grade) < 1e-10) continue;
      append("ParaCurve", {{"length", number(run)}},
             pair(from.station_m + run / 2, from.height_m + from.grade * run / 2));
    }
    append("PVI", {}, pair(knots.back().station_m, knots.back().height_m));
  }

  double unit_m_;
};

}  // namespace

std::string to_landxml(const DesignSet& set, const Recipe& recipe) {
  const std::tm now = fmt::gmtime(std::time(nullptr));
  const CPLXMLTreeCloser root(add(nullptr, "LandXML",
                                  {{"xmlns", "http://www.landxml.org/schema/LandXML-1.2"},
                                   {"version", "1.2"},
                                   {"date", fmt::format("{:%F}", now)},
                                   {"time", fmt::format("{:%T}Z", now)}}));
  const AlignmentWriter writer(set.system.unit_m);
  writer.add_units(add(root.get(), "Units"));
  if (!set.system.epsg_code.empty())
    add(root.get(), "CoordinateSystem",
        {{"name", set.system.name}, {"epsgCode", set.system.epsg_code}});
  add(root.get(), "Application", {{"name", "Switchback"}, {"desc", recipe.text()}});
  CPLXMLNode* alignments = add(root.get(), "Alignments");
  for (const Design& design : set.designs) writer.add_alignment(alignments, design);
  const std::unique_ptr<char, void (*)(void*)> text(CPLSerializeXMLTree(root.get()), VSIFree);
  return fmt::format("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{}", text.get());
}

}  // namespace switchback
