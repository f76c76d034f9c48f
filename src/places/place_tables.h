#pragma once

#include <optional>

#include "gis/table.h"
#include "switchback/base/error.h"
#include "switchback/places/places.h"

namespace switchback {

/// Unset unless the file is a table with columns for a point, or for a start and a goal. One that
/// has only WKT is read as a vector file. Throws InputError for a table with neither.
std::optional<Table> read_point_table(const std::string& path);
std::optional<Table> read_pair_table(const std::string& path);

inline void add_note(PlaceReader::Notes* notes, std::string note) {
  if (notes != nullptr) notes->push_back(std::move(note));
}

template <class Item>
std::vector<Item> not_empty(std::vector<Item> items, const std::string& path,
                            std::string_view what) {
  if (items.empty()) throw InputError(path + ": holds no " + std::string(what));
  return items;
}

}  // namespace switchback
