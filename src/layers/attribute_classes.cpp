#include "layers/attribute_classes.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "switchback/base/error.h"
#include "text/strings.h"

namespace switchback {
namespace {

bool is_factor(const std::string& text) {
  return lower_case(text) == "blocked" || to_number(text.substr(0, text.find('/')));
}

}  // namespace

AttributeClasses::AttributeClasses(FrictionFile file)
    : file_(std::move(file)),
      table_(file_.classes.empty() ? std::nullopt
                                   : std::optional(ClassTable::read(file_.classes))) {
  if (table_ && is_factor(file_.factor))
    throw InputError(
        fmt::format("{}: with `classes`, `factor` is the name of an attribute", file_.path));
}

std::string AttributeClasses::attribute() const {
  if (file_.factor.empty()) return table_ ? "class" : "";
  return is_factor(file_.factor) ? "" : file_.factor;
}

std::shared_ptr<const TravelClass> AttributeClasses::of(const std::string& value) {
  if (const auto known = known_.find(value); known != known_.end()) return known->second;
  if (table_) return known_[value] = table_->find(value);
  const bool is_own = !attribute().empty();
  const std::string& text = is_own ? value : file_.factor;
  const double factor =
      lower_case(trimmed(text)) == "blocked"
          ? infinity
          : parse_factor(
                text, is_own ? fmt::format("{}: a feature's {}", file_.path, excerpt(file_.factor))
                             : "`factor`");
  return known_[value] = std::make_shared<TravelClass>(
             TravelClass{"factor " + text, {static_cast<float>(factor)}});
}

void AttributeClasses::require_all_listed() const {
  std::vector<std::string> unlisted;
  for (const auto& [value, kind] : known_) {
    if (!kind) unlisted.push_back(excerpt(value));
  }
  if (!unlisted.empty()) refuse_unlisted(unlisted);
}

void AttributeClasses::refuse_unlisted(const std::vector<std::string>& classes) const {
  throw InputError(fmt::format(
      "{}: has classes that {} does not list: {}{}; add a row for each", file_.path,
      table_.value().path(),
      fmt::join(classes.begin(), classes.begin() + std::min(std::ssize(classes), most_shown), ", "),
      std::ssize(classes) > most_shown ? " and more" : ""));
}

}  // namespace switchback
