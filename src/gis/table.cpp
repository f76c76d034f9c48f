#include "gis/table.h"

#include <cpl_csv.h>
#include <cpl_string.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <ogrsf_frmts.h>

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

#include "gis/data_source.h"
#include "gis/gdal_support.h"
#include "gis/text_file.h"
#include "switchback/base/error.h"
#include "text/strings.h"

namespace switchback {
namespace {

/// Drops the empty cells at its end. Returns false if it is blank or a comment.
bool tidy(Table::Row& row) {
  while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
  return row.cells.size() > 1 || (row.cells.size() == 1 && !row.cells[0].starts_with('#'));
}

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
    constexpr std::size_t longest_line = 16 << 20;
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
      if (tidy(row)) return row;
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

bool is_spreadsheet(const std::string& path) {
  const std::string extension = extension_of(split_layer_name(path).first);
  return extension == ".xlsx" || extension == ".ods" || extension == ".xls";
}

/// The next row of a sheet that has something in it.
std::optional<Table::Row> next_in(OGRLayer& sheet) {
  while (const OGRFeatureUniquePtr feature{sheet.GetNextFeature()}) {
    Table::Row row{static_cast<int>(feature->GetFID()), {}};
    for (int i = 0; i < feature->GetFieldCount(); ++i)
      row.cells.emplace_back(trimmed(feature->GetFieldAsString(i)));
    if (tidy(row)) return row;
  }
  return std::nullopt;
}

}  // namespace

bool is_table(const std::string& path) {
  const std::string extension = extension_of(path);
  return extension == ".csv" || extension == ".tsv" || extension == ".txt" || is_spreadsheet(path);
}

Table::Table(std::string path, std::vector<ColumnNames> required, ColumnNames instead)
    : path_(std::move(path)), required_(std::move(required)), instead_(std::move(instead)) {}

Table::Table(std::string_view text, std::string path, std::vector<ColumnNames> required,
             ColumnNames instead)
    : Table(std::move(path), std::move(required), std::move(instead)) {
  for (const char separator : {',', ';', '\t', '|'}) {
    if (text.empty()) break;
    Records records(text, separator_ = separator);
    if (!take([&] { return records.next(); })) continue;
    if (const auto line = records.broken_at())
      fail({*line, {}}, "a quote is never closed, or the line is over 16 MB");
    return;
  }
  refuse_headless();
}

Table Table::read(const std::string& path, std::vector<ColumnNames> required, ColumnNames instead) {
  if (!is_spreadsheet(path))
    return {read_text_file(path), path, std::move(required), std::move(instead)};
  const auto [file, wanted] = split_layer_name(path);
  const GdalErrors errors;
  const CPLConfigOptionSetter xlsx("OGR_XLSX_HEADERS", "DISABLE", false);
  const CPLConfigOptionSetter ods("OGR_ODS_HEADERS", "DISABLE", false);
  const CPLConfigOptionSetter xls("OGR_XLS_HEADERS", "DISABLE", false);
  const Dataset book = open_dataset(file, GDAL_OF_VECTOR, "a spreadsheet");
  std::vector<Table> tables;
  std::vector<std::string> names;
  for (OGRLayer* sheet : book->GetLayers()) {
    if (!wanted.empty() && lower_case(wanted) != lower_case(sheet->GetName())) continue;
    if (Table table(path, required, instead); table.take([&] { return next_in(*sheet); })) {
      tables.push_back(std::move(table));
      names.emplace_back(sheet->GetName());
    }
  }
  errors.check_read(path);
  if (tables.empty()) Table(path, required, instead).refuse_headless();
  if (tables.size() > 1) refuse_ambiguous(path, "sheets", names);
  return std::move(tables.front());
}

bool Table::has_columns() const {
  const auto is_found = [this](const ColumnNames& names) { return find_column(names).has_value(); };
  return is_found(instead_) || std::ranges::all_of(required_, is_found);
}

void Table::refuse_headless() const {
  std::vector<std::string> wanted(required_.size());
  std::ranges::transform(required_, wanted.begin(),
                         [](const auto& names) { return names.front(); });
  throw InputError(
      fmt::format("{}: has no header row with the columns {}{}{}", path_, fmt::join(wanted, ", "),
                  instead_.empty() ? "" : " (or " + instead_.front() + ")",
                  is_spreadsheet(path_) ? "" : ", separated by commas, semicolons or tabs"));
}

bool Table::take(const std::function<std::optional<Row>()>& next_row) {
  constexpr int most_title_rows = 50;
  constexpr std::size_t most_rows = 1'000'000;
  header_.clear();
  for (int skipped = 0; !has_columns(); ++skipped) {
    const std::optional<Row> header = next_row();
    if (!header || skipped > most_title_rows) return false;
    header_ = header->cells;
  }
  bool follows_header = true;
  while (std::optional<Row> row = next_row()) {
    row->follows_header = std::exchange(follows_header, row->cells == header_);
    if (follows_header) continue;
    // A lone column needs no quotes round its commas.
    if (header_.size() == 1) row->cells = {fmt::to_string(fmt::join(row->cells, ","))};
    if (row->cells.size() > header_.size() && separator_ != 0) {
      fail(*row,
           fmt::format(
               "has {} values under {} column names; put any value that holds a '{}' in quotes",
               row->cells.size(), header_.size(), separator_));
    }
    if (rows_.size() == most_rows)
      fail(*row, fmt::format("a table can have at most {} rows", most_rows));
    row->cells.resize(header_.size());
    std::size_t bytes = 2 * sizeof(Row) + row->cells.capacity() * sizeof(std::string);
    for (const std::string& cell : row->cells) bytes += cell.size() * 2;  // With the file's text.
    charge_.add(bytes);
    rows_.push_back(std::move(*row));
  }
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
  if (std::ranges::count(text, ',') == 1 && !text.contains('.'))
    std::ranges::replace(text, ',', '.');
  return text;
}

// Where commas separate values a point is the decimal mark, and where semicolons do, a comma is.
bool Table::could_be_thousands(const std::string& text) const {
  const std::size_t mark = text.find(separator_ == ';' ? '.' : ',');
  return mark != std::string::npos && mark >= 1 && mark <= 3 && mark + 4 == text.size() &&
         text[0] != '0';
}

double Table::number(const Row& row, std::size_t column) const {
  const std::string& text = row.cells[column];
  const std::optional<double> value = to_number(with_decimal_point(text));
  if (!value)
    fail(row,
         fmt::format("{} is {}, which is not a number", excerpt(header_[column]), excerpt(text)));
  if (could_be_thousands(text)) {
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
