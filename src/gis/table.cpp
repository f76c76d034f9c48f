#include "gis/table.h"

#include <cpl_csv.h>
#include <cpl_string.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <memory>

#include "gis/gdal_support.h"
#include "switchback/base/error.h"
#include "text/strings.h"

namespace switchback {
namespace {

/// Splits text into records with GDAL's CSV reader.
class Records {
 public:
  Records(std::string_view text, char separator)
      : text_(text),
        name_(fmt::format("/vsimem/switchback-table-{}", fmt::ptr(this))),
        separator_{separator, 0} {
    auto* bytes = reinterpret_cast<GByte*>(const_cast<char*>(text.data()));
    file_.reset(VSIFileFromMemBuffer(name_.c_str(), bytes, text.size(), FALSE));
    VSIUnlink(name_.c_str());
  }

  /// The next record that has something in it.
  std::optional<Table::Row> next() {
    constexpr std::size_t longest_line = 1 << 20;
    while (true) {
      Table::Row row{line_, {}};
      const std::size_t from = VSIFTellL(file_.get());
      const CPLStringList cells(CSVReadParseLine3L(file_.get(), longest_line, separator_.data(),
                                                   true, false, false, false));
      if (cells.List() == nullptr) {
        unfinished_ = !trimmed(text_.substr(from)).empty();
        return std::nullopt;
      }
      const std::string_view raw = text_.substr(from, VSIFTellL(file_.get()) - from);
      line_ +=
          static_cast<int>(std::max(std::ranges::count(raw, '\n'), std::ranges::count(raw, '\r')));
      if (has_stray_quote(raw)) {
        std::tie(unfinished_, line_) = std::pair(true, row.line);
        return std::nullopt;
      }
      for (int i = 0; i < cells.size(); ++i) row.cells.emplace_back(trimmed(cells[i]));
      while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
      const bool is_comment = row.cells.size() == 1 && row.cells[0].starts_with('#');
      if (!row.cells.empty() && !is_comment) return row;
    }
  }

  /// The line at which reading broke off, if it did.
  [[nodiscard]] std::optional<int> broken_at() const {
    return unfinished_ ? std::optional(line_) : std::nullopt;
  }

 private:
  /// A quote that is never closed, or an inch mark, would take the lines after it into one value.
  [[nodiscard]] bool has_stray_quote(std::string_view record) const {
    bool inside = false;
    bool opens_value = false;
    char before = separator_[0];
    for (const char c : record) {
      if (c == '"' && !inside && before != '"') opens_value = before == separator_[0];
      if (c == '"') inside = !inside;
      if (inside && !opens_value && (c == '\n' || c == '\r')) return true;
      if (c != ' ') before = c;
    }
    return inside;
  }

  const GdalErrors ignored_;
  std::string_view text_;
  std::string name_;
  std::array<char, 2> separator_;
  std::unique_ptr<VSILFILE, int (*)(VSILFILE*)> file_{nullptr, VSIFCloseL};
  int line_ = 1;
  bool unfinished_ = false;
};

std::string letters_and_digits(std::string_view name) {
  std::string plain = lower_case(name);
  std::erase_if(plain, [](char c) { return (c < 'a' || c > 'z') && (c < '0' || c > '9'); });
  return plain;
}

}  // namespace

Table::Table(std::string_view text, std::string path, const std::vector<ColumnNames>& required)
    : path_(std::move(path)) {
  for (const char separator : {',', ';', '\t', '|'}) {
    if (!text.empty() && try_separator(text, separator, required)) return;
  }
  std::vector<std::string> wanted;
  wanted.reserve(required.size());
  for (const ColumnNames& names : required) wanted.push_back(names.front());
  throw InputError(fmt::format(
      "{}: has no header row with the columns {}, separated by commas, semicolons or tabs", path_,
      fmt::join(wanted, ", ")));
}

bool Table::try_separator(std::string_view text, char separator,
                          const std::vector<ColumnNames>& required) {
  constexpr int most_title_rows = 50;
  constexpr std::size_t most_rows = 1'000'000;
  Records records(text, separator);
  const auto is_found = [this](const ColumnNames& names) { return find_column(names).has_value(); };
  std::optional<Row> header;
  for (int skipped = 0; !header || !std::ranges::all_of(required, is_found); ++skipped) {
    header = records.next();
    if (!header || skipped > most_title_rows) return false;
    header_ = header->cells;
  }
  separator_ = separator;
  while (std::optional<Row> row = records.next()) {
    if (row->cells == header_) continue;
    if (row->cells.size() > header_.size()) {
      fail(*row,
           fmt::format(
               "has {} values under {} column names; put any value that holds a '{}' in quotes",
               row->cells.size(), header_.size(), separator));
    }
    if (rows_.size() == most_rows)
      fail(*row, fmt::format("a table can have at most {} rows", most_rows));
    row->cells.resize(header_.size());
    rows_.push_back(std::move(*row));
  }
  if (const auto line = records.broken_at())
    fail({*line, {}}, "a quote is never closed, or the line is over 1 MB");
  return true;
}

std::optional<std::size_t> Table::find_column(const ColumnNames& names) const {
  for (const std::string& name : names) {
    const std::string wanted = letters_and_digits(name);
    for (std::size_t i = 0; i < header_.size(); ++i) {
      const std::string_view whole = header_[i];
      const std::string_view before_unit =
          whole.substr(0, whole.find_first_of("(["));  // "Latitude (deg)"

      if (letters_and_digits(whole) == wanted || letters_and_digits(before_unit) == wanted)
        return i;
    }
  }
  return std::nullopt;
}

std::string Table::with_decimal_point(std::string text) {
  if (std::ranges::count(text, ',') == 1 && text.find('.') == std::string::npos)
    std::ranges::replace(text, ',', '.');
  return text;
}

double Table::number(const Row& row, std::size_t column) const {
  const std::string& text = row.cells[column];
  // Where commas separate values a point is the decimal mark, and where semicolons do, a comma is.
  const std::size_t mark = text.find(separator_ == ';' ? '.' : ',');
  const bool could_be_thousands = mark != std::string::npos && mark >= 1 && mark <= 3 &&
                                  mark + 4 == text.size() && text[0] != '0';
  const std::optional<double> value = to_number(with_decimal_point(text));
  if (!value)
    fail(row,
         fmt::format("{} is {}, which is not a number", excerpt(header_[column]), excerpt(text)));
  if (could_be_thousands) {
    fail(
        row,
        fmt::format(
            "{} could be {:g} or {:g}; write it with no thousands separator and not three decimals",
            excerpt(text), *value, *value * 1000));
  }
  return *value;
}

std::string Table::place_of(const Row& row) const {
  return fmt::format("{}, line {}", path_, row.line);
}

void Table::fail(const Row& row, std::string_view problem) const {
  throw InputError(fmt::format("{}: {}", place_of(row), problem));
}

}  // namespace switchback
