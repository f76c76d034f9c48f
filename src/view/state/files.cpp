#include "view/state/files.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <filesystem>

#include "text/strings.h"
#include "view/state/saving.h"

namespace switchback::view {

Files::Files(Editor& editor, const std::string& path, std::vector<std::string> inputs)
    : save_path(path.empty() ? "route.geojson" : path),
      editor_(&editor),
      inputs_(std::move(inputs)),
      approved_{path},
      has_named_path_(!path.empty()) {}

void Files::save(bool may_replace) {
  question = Question::none;
  save_is_due_ = true;
  may_replace_ = may_replace;
}

void Files::try_saving() {
  save_is_due_ = false;
  const Draft& draft = editor_->draft();
  const std::vector<FileToSave> files =
      files_to_save(draft, *editor_->line(), save_path, walls_file_ == walls_path(save_path));
  std::vector<std::string> inputs = inputs_;
  inputs.append_range(draft.study.inputs());
  inputs.append_range(draft.design.all("standard"));
  std::vector<std::string> paths, unapproved;
  std::error_code error;
  for (const FileToSave& file : files) {
    paths.push_back(file.path);
    // There is no point in asking about an input: saving refuses it.
    const auto is_this = [&](const std::string& input) {
      return std::filesystem::equivalent(input, file.path, error);
    };
    if (!approved_.contains(file.path) && std::filesystem::exists(file.path, error) &&
        std::ranges::none_of(inputs, is_this))
      unapproved.push_back(file.path);
  }
  if (!unapproved.empty() && !may_replace_) {
    to_replace_ = fmt::to_string(fmt::join(unapproved, " and "));
    question = Question::replace;
    return;
  }
  try {
    save_files(files, inputs);
    approved_.insert_range(paths);
    if (std::ranges::contains(paths, walls_path(save_path))) walls_file_ = walls_path(save_path);
    // The lines that the user has removed would else come back from their old files.
    for (const std::string& old : kept_files(save_path)) {
      if (std::ranges::contains(kept_files_, old) && !std::ranges::contains(paths, old))
        std::filesystem::remove(old, error);
    }
    kept_files_ = paths;
    const bool is_picture =
        std::ranges::contains(std::array{".png", ".pdf", ".html", ".svg"}, extension_of(save_path));
    const std::string lacks = is_picture ? "; a picture cannot be opened to go on with"
                              : !editor_->plan().route && editor_->stops().size() > 1
                                  ? "; the stops have no route, and are not saved"
                                  : "";
    message = fmt::format("Saved {}{}", fmt::join(paths, " and "), lacks);
    if (lacks.empty()) editor_->mark_saved();
    has_left_ = leaves_after_saving_ && lacks.empty();
  } catch (const Error& failure) {
    message = "Not saved: " + draft.study.spell(failure.what());
  }
  if (!has_left_) dismiss_question();
}

void Files::open() {
  message.clear();
  opening_.request([draft = editor_->draft(), file = to_open](const Control& control) {
    return open_file(draft, file, control);
  });
}

void Files::note_opened(const std::string& path, const Opened& opened) {
  message = "Opened " + public_name(path);
  for (const std::string& note : opened.notes) message += "\nNote: " + note + ".";
  if (!opened.is_restored) return inputs_.push_back(path);
  std::erase(inputs_, path);
  if (!has_named_path_) save_path = path;
  if (!opened.draft.walls.empty()) walls_file_ = walls_path(path);
  kept_files_ = kept_files(path);
  editor_->mark_saved();
}

bool Files::take_opened() {
  std::optional<LatestJob<Opened>::Outcome> outcome = opening_.take();
  if (!outcome) return false;
  if (!outcome->result) {
    message = editor_->draft().study.spell(outcome->error);
    return false;
  }
  Opened& opened = *outcome->result;
  question = Question::none;
  // Both take the place of all that the user has made.
  if (opened.is_restored || to_open.role == FileRole::dem) {
    successor_ = std::move(opened);
    leave();
    return false;
  }
  editor_->replace(opened.draft);
  note_opened(to_open.path, opened);
  return true;
}

bool Files::update() {
  if (save_is_due_ && !editor_->is_busy()) try_saving();
  return take_opened();
}

void Files::leave() {
  leaves_after_saving_ = save_is_due_;
  if (save_is_due_) return;
  has_left_ = !editor_->has_unsaved_work();
  question = has_left_ ? Question::none : Question::unsaved;
}

void Files::save_and_leave() {
  leaves_after_saving_ = true;
  save();
}

void Files::dismiss_question() {
  question = Question::none;
  leaves_after_saving_ = has_left_ = false;
  successor_.reset();
  opening_.request({});
}

}  // namespace switchback::view
