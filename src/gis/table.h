#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "switchback/base/memory.h"

namespace switchback {

/// The spellings of one column's name, best first. Only their letters and digits count.
using ColumnNames = std::vector<std::string>;

/// By its extension: delimited text, or a spreadsheet.
bool is_table(const std::string& path);

/// A table as people save it. Its header is the first row that has all the `required` columns, or
/// the one column that serves `instead`. Text may be split at commas, semicolons, tabs or bars.
class Table {
 public:
  struct Row {
    int line = 0;
    std::vector<std::string> cells;
    /// The header is repeated where files were joined.
    bool follows_header = false;
  };

  /// Throws InputError if there is no such header, or a row does not fit it.
  Table(std::string_view text, std::string path, std::vector<ColumnNames> required,
        ColumnNames instead = {});
  /// From a text file, or a spreadsheet: "book.xlsx:name" picks a sheet.
  static Table read(const std::string& path, std::vector<ColumnNames> required,
                    ColumnNames instead = {});

  [[nodiscard]] const std::vector<std::string>& header() const { return header_; }

  /// Those below the header that are not blank or comments.
  [[nodiscard]] const std::vector<Row>& rows() const { return rows_; }
  [[nodiscard]] std::optional<std::size_t> find_column(const ColumnNames& names) const;
  [[nodiscard]] std::size_t column(const ColumnNames& names) const {
    return find_column(names).value();
  }

  /// The text with a decimal comma turned into a point.
  [[nodiscard]] static std::string with_decimal_point(std::string text);
  [[nodiscard]] bool could_be_thousands(const std::string& text) const;
  /// Refuses a comma or point that could be either a decimal mark or a thousands separator.
  [[nodiscard]] double number(const Row& row, std::size_t column) const;
  /// "file.csv, line 3".
  [[nodiscard]] std::string place_of(const Row& row) const;
  [[noreturn]] void fail(const Row& row, std::string_view problem) const;

 private:
  Table(std::string path, std::vector<ColumnNames> required, ColumnNames instead);

  /// Takes the header and the rows below it. Returns false if there is no header.
  bool take(const std::function<std::optional<Row>()>& next_row);
  [[nodiscard]] bool has_columns() const;
  [[noreturn]] void refuse_headless() const;

  std::string path_;
  std::vector<ColumnNames> required_;
  ColumnNames instead_;
  /// 0 in a spreadsheet.
  char separator_ = 0;
  std::vector<std::string> header_;
  std::vector<Row> rows_;
  MemoryCharge charge_;
};

}  // namespace switchback
