#include <fmt/format.h>

#include "view/ui/panels.h"
#include "view/ui/widgets.h"

namespace switchback::view {
namespace {

void draw_choices(Workspace& work) {
  Replay::Choice& choice = work.replay.choice;
  bool changed = choose("Neighbours", choice.neighbors, Names<int, 2>{{{4, "4"}, {8, "8"}}});
  if (choice.neighbors == 8)
    changed = choose("Cut corners", choice.corners, corner_rules) || changed;
  changed = choose("Heuristic", choice.options.heuristic, heuristics) || changed;
  changed = choose("Ties go to", choice.options.ties, tie_rules) || changed;
  if (can_overestimate(choice.options, choice.moves()))
    paragraph("This heuristic can overestimate, so the path may not be the cheapest.", alarm);
  if (changed)
    work.replay.restart(work.editor,
                        work.replay.playing ? 0 : std::numeric_limits<std::int64_t>::max());
}

void draw_player(Replay& replay) {
  if (ImGui::Button(replay.playing ? "Pause" : "Play", {60, 0})) replay.toggle_playing();
  for (const auto& [name, step] :
       {std::pair("Step", replay.step() + 1), std::pair("Back", replay.step() - 1),
        std::pair("Start", std::int64_t{0}), std::pair("End", replay.steps())}) {
    ImGui::SameLine();
    if (!ImGui::Button(name)) continue;
    replay.playing = false;
    replay.seek(step);
  }
  ImGui::SliderFloat("Speed", &replay.cells_per_second, 1, 1e6F, "%.0f cells/s",
                     ImGuiSliderFlags_Logarithmic | ImGuiSliderFlags_AlwaysClamp);
  paragraph(fmt::format("{} of {} cells expanded, {} open",
                        std::min(replay.step(), replay.expansions()), replay.expansions(),
                        replay.open_count()));
}

void draw_scores(Workspace& work) {
  if (ImGui::BeginTable("scores", 3, ImGuiTableFlags_RowBg | ImGuiTableFlags_SizingFixedFit)) {
    ImGui::TableSetupColumn("Search", ImGuiTableColumnFlags_WidthStretch);
    ImGui::TableSetupColumn("Cells");
    ImGui::TableSetupColumn("Cost");
    ImGui::TableHeadersRow();
    for (const auto& [name, score] : work.replay.scores()) {
      ImGui::TableNextColumn();
      paragraph(score.can_overestimate ? name + " (can overestimate)" : name,
                score.can_overestimate ? alarm : ink);
      ImGui::TableNextColumn();
      ImGui::TextUnformatted(std::to_string(score.expanded).c_str());
      ImGui::TableNextColumn();
      ImGui::TextUnformatted(score.cost < infinity ? fmt::format("{:.5g}", score.cost).c_str()
                                                   : "none");
    }
    ImGui::EndTable();
  }
  if (ImGui::Button("Compare every heuristic"))
    work.replay.restart(work.editor, work.replay.step(), true);
}

}  // namespace

void draw_replay_section(Workspace& work) {
  draw_choices(work);
  if (!work.replay.problem().empty())
    return paragraph(work.study().spell(work.replay.problem()), alarm);
  draw_player(work.replay);
  draw_scores(work);
}

}  // namespace switchback::view
