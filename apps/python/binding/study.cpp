#include "binding.h"

namespace switchback::python {
namespace {

using Entries = std::vector<Options::Entry>;

Options options_of(const Entries& entries) {
  Options options;
  for (const auto& [name, value] : entries) options.add(name, value);
  return options;
}

/// `work(study, options, control)` as a method that takes the entries of a command's options.
auto method(const char* command, auto work) {
  return [command, work](const Study& study, const Entries& entries, Watch& watch) {
    const Options options = options_of(entries);
    return hold(study, {study, command_named(command), options},
                std::invoke(work, study, options, watch.control()));
  };
}

auto joining(const char* command, auto join) {
  return [command, join](const Study& study, const Entries& entries,
                         const std::vector<std::string>& parts) {
    return hold(study, {study, command_named(command), options_of(entries)},
                study.resources().run([&] { return join(study, parts); }));
  };
}

auto network(const Study& study, const Entries& entries, bool with_routes, Watch& watch) {
  return method("network", [=](const Study& self, const Options& options, const Control& control) {
    return self.network(options, {true, true, with_routes}, control);
  })(study, entries, watch);
}

auto info(const Study& study, Watch& watch) {
  const DemInfo found = study.info(watch.control());
  const auto stops = found.suggested_stops.transform([&](const std::pair<Cell, Cell>& cells) {
    return study.georeference().to_user(
        std::array{centre_of(cells.first), centre_of(cells.second)});
  });
  return std::tuple(study.resources().run([&] { return summarize(study, found); }),
                    found.heights.lowest, found.heights.highest, stops);
}

/// In the DEM's own coordinates.
std::vector<std::array<double, 2>> locate(const Study& study,
                                          const std::vector<std::string>& points,
                                          const std::string& role) {
  std::vector<std::array<double, 2>> places;
  places.reserve(points.size());
  for (const std::string& point : points) {
    const MapPoint at = study.georeference().to_map(study.places().point(point, role));
    places.push_back({at.x, at.y});
  }
  return places;
}

void bind_blocks(py::module_& module) {
  py::class_<SurfaceInBlocks>(module, "SurfaceInBlocks")
      .def(py::init([](const Study& study, const Entries& entries, const std::string& path,
                       int side, bool exact) {
        const py::gil_scoped_release released;
        return SurfaceInBlocks(study, options_of(entries), path, side, exact);
      }))
      .def("next_round",
           [](SurfaceInBlocks& self) {
             py::list tasks;
             for (const std::string& task : self.next_round()) tasks.append(py::bytes(task));
             return tasks;
           })
      .def(
          "accept",
          [](SurfaceInBlocks& self, const std::vector<std::string>& answers) {
            self.accept(answers);
          },
          WithoutGil())
      .def("notes", &SurfaceInBlocks::notes)
      .def("done", [](const SurfaceInBlocks& self) { return self.rounds().share_done(); })
      .def("counts", [](const SurfaceInBlocks& self) {
        return std::tuple(self.rounds().round_count(), self.rounds().solved().size(),
                          self.rounds().visit_count());
      });
}

}  // namespace

void bind_study(py::module_& module) {
  py::class_<Study>(module, "Study")
      .def(py::init([](const std::vector<std::string>& dem, const Entries& entries) {
        const py::gil_scoped_release released;
        return Study({dem, options_of(entries)});
      }))
      .def_property_readonly("shape",
                             [](const Study& self) {
                               return std::pair(self.terrain().size().rows,
                                                self.terrain().size().cols);
                             })
      .def_property_readonly("transform",
                             [](const Study& self) { return self.georeference().transform(); })
      .def_property_readonly("crs", [](const Study& self) { return self.georeference().crs_wkt(); })
      .def_property_readonly("is_earth",
                             [](const Study& self) { return self.georeference().is_earth(); })
      .def_property_readonly(
          "cost_unit",
          [](const Study& self) { return std::string(self.options().traveller.model.unit()); })
      .def_property_readonly("notes", &Study::notes)
      .def("locate", &locate)
      .def("links",
           [](const Study& self, const Entries& entries) {
             const NetworkOptions chosen = self.network_options(options_of(entries));
             return !chosen.nearest ? "tree" : chosen.links_all() ? "all" : "nearest";
           })
      .def("check_outputs",
           [](const Study& self, const std::vector<std::string>& paths) {
             for (const OutputFile& file : reserve_outputs(self, paths)) format_of(file);
           })
      .def("route", method("route", &Study::route), WithoutGil())
      .def("measure", method("measure", &Study::measure), WithoutGil())
      .def("surface", method("surface", &Study::surface), WithoutGil())
      .def("corridor", method("corridor", &Study::corridor), WithoutGil())
      .def("matrix", method("matrix", &Study::matrix), WithoutGil())
      .def("design", method("design", &Study::design), WithoutGil())
      .def("network", &network, WithoutGil())
      .def("info", &info, WithoutGil())
      .def("join_routes", joining("route", &join_routes), WithoutGil())
      .def("join_matrix", joining("matrix", &join_matrix), WithoutGil())
      .def("join_network", joining("network", &join_network), WithoutGil())
      .def("solve_block", [](const Study& self, std::string_view task) {
        std::string answer;
        {
          const py::gil_scoped_release released;
          answer = solve_packed_block(self, task);
        }
        return py::bytes(answer);
      });
  bind_blocks(module);
}

}  // namespace switchback::python
