#pragma once

#include "switchback/layers/layers.h"
#include "switchback/layers/tables.h"

namespace switchback {

/// What the features of a vector file cost: by one factor, by an attribute that holds a factor, or
/// by one that holds a class of a table.
class AttributeClasses {
 public:
  explicit AttributeClasses(FrictionFile file);

  [[nodiscard]] const std::optional<ClassTable>& table() const { return table_; }
  /// Empty if none is needed.
  [[nodiscard]] std::string attribute() const;
  /// Null if the table lacks it. Throws InputError if it should be a factor, and is none.
  [[nodiscard]] std::shared_ptr<const TravelClass> of(const std::string& value);
  /// Throws InputError if of() has returned null.
  void require_all_listed() const;
  [[noreturn]] void refuse_unlisted(const std::vector<std::string>& classes) const;

  static constexpr std::ptrdiff_t most_shown = 100;

 private:
  FrictionFile file_;
  std::optional<ClassTable> table_;
  std::map<std::string, std::shared_ptr<const TravelClass>> known_;
};

}  // namespace switchback
