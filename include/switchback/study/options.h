#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace switchback {

enum class OptionKind : std::uint8_t {
  flag,   ///< "true" or "false".
  value,  ///< A number, a quantity with its unit, or a name.
  point,
  input,  ///< A path to read, or what may stand for one, such as a point.
  output,
};

/// One row of the table that every front end builds its options and its help from.
struct OptionInfo {
  std::string name;
  OptionKind kind = OptionKind::value;
  /// What help calls the value: "GRADE".
  std::string value_name{};
  std::string help{};
  /// The value that holds when none is given, as it would be typed; or empty.
  std::string fallback{};
  bool repeats = false;
  std::string group{};
};
using OptionTable = std::vector<OptionInfo>;

/// Those that describe the terrain, the traveller and the machine.
const OptionTable& study_options();
/// Those that give the stops of a route.
const OptionTable& stop_options();

/// Those of a study that decide how its DEM is read.
inline constexpr std::array dem_options{"dem_crs", "z_unit", "raw_heights", "cell_size"};
/// Those that price travel, and so mean nothing to a design.
inline constexpr std::array travel_options{"model", "speed",     "critical_grade", "body_mass",
                                           "load",  "neighbors", "cut_corners",    "cost"};
/// Those whose file takes no `where`.
inline constexpr std::array unfiltered_options{"cost", "imagery", "trails_open"};
/// Each has no effect without the second.
inline constexpr std::array<std::pair<const char*, const char*>, 4> dependent_options{
    {{"clearance", "avoid"},
     {"off_trail", "trails"},
     {"stay_on_trails", "trails"},
     {"trails_open", "trails"}}};

/// Names and values as text, in the order given: {{"max_grade", "8%"}, {"avoid", "lakes.gpkg"}}.
class Options {
 public:
  using Entry = std::pair<std::string, std::string>;

  Options() = default;
  Options(std::initializer_list<Entry> entries);
  /// A `where` becomes part of the path of the last file, which must hold features.
  Options& add(std::string name, std::string value = "true");
  /// In place of any that it has. An empty value only takes those away.
  Options& set(const std::string& name, const std::string& value);

  [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
  [[nodiscard]] bool has(std::string_view name) const { return text(name).has_value(); }
  [[nodiscard]] bool is_on(std::string_view flag) const { return text(flag) == "true"; }
  [[nodiscard]] std::optional<std::string> text(std::string_view name) const;
  /// The value that was given, or else the one that the table falls back on.
  [[nodiscard]] std::string text(const std::string& name, const OptionTable& table) const;
  [[nodiscard]] std::vector<std::string> all(std::string_view name) const;

  /// `parse(text, option)` of the value, if one was given.
  template <class Parse>
  [[nodiscard]] auto parsed(std::string_view name, const Parse& parse) const {
    const std::optional<std::string> given = text(name);
    return given ? std::optional(parse(*given, "`" + std::string(name) + "`")) : std::nullopt;
  }

  /// Those that the table lists.
  [[nodiscard]] Options among(const OptionTable& table) const;
  /// The values of the table's inputs.
  [[nodiscard]] std::vector<std::string> inputs(const OptionTable& table) const;
  /// Throws OptionError for a name that the table lacks, an empty value, or one too many.
  void check(const OptionTable& table) const;

 private:
  std::vector<Entry> entries_;
};

/// Rewrites the options that a text names, such as `max_grade`, as a front end spells them. The
/// default leaves them as they are.
class Spelling {
 public:
  using Spell = std::function<std::string(const std::string& name)>;

  Spelling() = default;
  /// `own` are the front end's options beyond those of a study and its commands.
  explicit Spelling(Spell spell, const OptionTable& own = {});

  [[nodiscard]] std::string operator()(std::string_view text) const;

 private:
  Spell spell_;
  std::vector<std::string> names_;
};

}  // namespace switchback
