#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace switchback {

/// The spellings of one column's name, best first. Only their letters and digits count.
using ColumnNames = std::vector<std::string>;

/// A CSV file as spreadsheets save it. Its header is the first line that, split at commas,
/// semicolons or tabs, has all the required columns.
class Table {
 public:
  struct Row {
    int line = 0;
    std::vector<std::string> cells;
  };

  /// Throws InputError if there is no such header, or a row does not fit it.
  Table(std::string_view text, std::string path, const std::vector<ColumnNames>& required);

  /// Those below the header that are not blank or comments.
  [[nodiscard]] const std::vector<Row>& rows() const { return rows_; }
  [[nodiscard]] std::optional<std::size_t> find_column(const ColumnNames& names) const;
  [[nodiscard]] std::size_t column(const ColumnNames& names) const {
    return find_column(names).value();
  }

  /// The text with a decimal comma turned into a point.
  [[nodiscard]] static std::string with_decimal_point(std::string text);
  /// Refuses a comma or point that could be either a decimal mark or a thousands separator.
  [[nodiscard]] double number(const Row& row, std::size_t column) const;
  /// "file.csv, line 3".
  [[nodiscard]] std::string place_of(const Row& row) const;
  [[noreturn]] void fail(const Row& row, std::string_view problem) const;

 private:
  bool try_separator(std::string_view text, char separator,
                     const std::vector<ColumnNames>& required);

  std::string path_;
  char separator_ = ',';
  std::vector<std::string> header_;
  std::vector<Row> rows_;
};

}  // namespace switchback
