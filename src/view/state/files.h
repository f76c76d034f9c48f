#pragma once

#include <set>

#include "view/state/editor.h"
#include "view/state/opening.h"

namespace switchback::view {

enum class Question : std::uint8_t { none, unsaved, replace, open };

/// Saving, opening and leaving, and the questions that keep them from losing anything.
class Files {
 public:
  /// A `path` to save to that is given may be replaced unasked. No input is ever replaced.
  Files(Editor& editor, const std::string& path, std::vector<std::string> inputs);

  std::string save_path;
  /// For the user.
  std::string message;
  Question question = Question::none;
  /// What the question `open` has so far.
  FileToOpen to_open;

  /// Waits for planning to finish. Asks first if that would replace a file that the user did not
  /// name.
  void save(bool may_replace = false);
  /// The files that the question `replace` is about.
  [[nodiscard]] const std::string& to_replace() const { return to_replace_; }

  void ask_what_to_open() {
    question = Question::open;
    message.clear();
  }
  void open();
  [[nodiscard]] bool is_opening() const { return opening_.busy(); }
  /// Takes note of a file that the draft came from, and tells the user.
  void note_opened(const std::string& path, const Opened& opened);

  /// Asks first if there is unsaved work.
  void leave();
  /// The answers to that question.
  void save_and_leave();
  void discard_and_leave() { has_left_ = true; }
  void dismiss_question();
  [[nodiscard]] bool has_left() const { return has_left_; }
  /// The work on another DEM that the user leaves for, if any.
  [[nodiscard]] const std::optional<Opened>& successor() const { return successor_; }

  /// Goes on with what waited for background work. Returns true if that opened a file.
  bool update();
  [[nodiscard]] bool is_busy() const { return is_opening() || save_is_due_; }

 private:
  void try_saving();
  bool take_opened();

  Editor* editor_;
  std::vector<std::string> inputs_;
  std::set<std::string> approved_;
  bool has_named_path_;
  std::string to_replace_;
  /// The files of kept lines that were last saved or read.
  std::vector<std::string> kept_files_;
  /// Where walls were last saved or read.
  std::string walls_file_;
  bool save_is_due_ = false;
  bool may_replace_ = false;
  bool leaves_after_saving_ = false;
  bool has_left_ = false;
  std::optional<Opened> successor_;
  LatestJob<Opened> opening_;
};

}  // namespace switchback::view
