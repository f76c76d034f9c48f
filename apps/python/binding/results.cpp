#include <mutex>

#include "binding.h"

namespace switchback::python {
namespace {

template <class Result>
using Shared = std::shared_ptr<Held<Result>>;

/// Cells of a result, which they keep alive.
struct Values {
  Resources resources;
  std::shared_ptr<const CellValues> cells;
};

template <class Result>
Values values_of(const Shared<Result>& held, const CellValues& cells) {
  return {held->study.resources(), {held, &cells}};
}

template <class Result>
std::optional<Values> times_of(const Shared<Result>& held) {
  return held->result.times.transform(
      [&](const CostValues& times) { return values_of(held, times); });
}

template <class Result>
void save(const Held<Result>& held, const std::string& path, const auto& write) {
  held.study.resources().run([&] {
    std::vector<OutputFile> files =
        reserve_outputs(held.study, {path}, held.call.inputs, held.call.recipe);
    write(files.front());
    files.front().commit();
  });
}

template <class Result>
Shared<RouteResult> routes_of(const Held<Result>& held, std::vector<Plan> plans) {
  return hold(held.study, held.call, RouteResult{std::move(plans)});
}

std::vector<std::string> names_of(const std::vector<Stop>& stops) {
  std::vector<std::string> names(stops.size());
  std::ranges::transform(stops, names.begin(), &Stop::name);
  return names;
}

template <class Item>
py::bytes bytes_of(const std::vector<Item>& items) {
  return {reinterpret_cast<const char*>(items.data()), items.size() * sizeof(Item)};
}

/// Gives it what its type has of `notes`, `headline`, `save` and `pack`.
template <class Result>
auto bind_held(py::module_& module, const char* name) {
  using Self = Held<Result>;
  py::class_<Self, Shared<Result>> type(module, name);
  type.def_property_readonly("notes", [](const Self& self) { return self.result.notes; });
  if constexpr (requires(Result result) { headline(result); }) {
    type.def("headline", [](const Self& self) {
      return self.study.resources().run([&] { return headline(self.result); });
    });
  }
  if constexpr (requires(OutputFile file, Self self) {
                  write_result(file, self.study, self.result);
                }) {
    const auto save_whole = [](const Self& self, const std::string& path, Watch& watch) {
      save(self, path, [&](const OutputFile& file) {
        write_result(file, self.study, self.result, watch.control());
      });
    };
    type.def("save", save_whole, WithoutGil());
  }
  if constexpr (requires(Result result) { pack(result); })
    type.def("pack", [](const Self& self) { return py::bytes(pack(self.result)); });
  return type;
}

void bind_values(py::module_& module) {
  // The library's own memory, which the next result uses again with no page faults.
  struct Floats {
    FloatBuffer buffer;
    py::ssize_t count;
  };
  py::class_<Floats>(module, "Floats", py::buffer_protocol())
      .def(py::init([](py::ssize_t count) { return Floats{FloatBuffer(count), count}; }))
      .def_buffer([](Floats& self) { return py::buffer_info(self.buffer.data(), self.count); });
  py::class_<Values>(module, "Values")
      .def_property_readonly("extent",
                             [](const Values& self) {
                               const Window cells = self.cells->extent();
                               return std::array{cells.row, cells.col, cells.rows, cells.cols};
                             })
      .def("read", [](const Values& self, int row, int col, const py::buffer& into) {
        const py::buffer_info array = into.request(true);
        const Window window{col, row, static_cast<int>(array.shape.at(1)),
                            static_cast<int>(array.shape.at(0))};
        const py::gil_scoped_release released;
        self.resources.run([&] {
          read_in_parallel(*self.cells, window, {static_cast<float*>(array.ptr), window.cells()});
        });
      });
}

void bind_routes(py::module_& module) {
  using Self = Held<RouteResult>;
  bind_held<RouteResult>(module, "Routes")
      .def("__len__", [](const Self& self) { return self.result.plans.size(); })
      .def("one",
           [](const Self& self, std::size_t index) {
             auto one = routes_of(self, {self.result.plans.at(index)});
             one->result.known_lines = self.result.known_lines;
             return one;
           })
      .def("costs",
           [](const Self& self) {
             std::vector<double> costs;
             costs.reserve(self.result.plans.size());
             for (const Plan& plan : self.result.plans)
               costs.push_back(plan.route ? plan.route->total.cost : infinity);
             return costs;
           })
      .def("reason", [](const Self& self,
                        std::size_t index) { return self.result.plans.at(index).failure.reason; })
      .def("first_notes",
           [](const Self& self) { return self.result.plans.at(0).route.value().notes; })
      .def("first_summary",
           [](const Self& self) {
             return self.study.resources().run([&] {
               return self.study.spell(
                   summarize(self.result.plans.at(0).route.value(), self.study.georeference()));
             });
           })
      .def(
          "geojson",
          [](const Self& self) {
            return self.study.resources().run(
                [&] { return to_geojson(self.study.georeference(), self.result.plans); });
          },
          WithoutGil())
      .def("runs", [](const Shared<RouteResult>& self) {
        return self->result.uncertainty.transform([&](const Uncertainty& runs) {
          return std::pair(runs.costs, values_of(self, runs.counts));
        });
      });
}

/// The products of a surface, for one thread at a time.
struct Products {
  explicit Products(Shared<SurfaceResult> surface)
      : held(std::move(surface)), products(held->study, held->result) {}

  Shared<SurfaceResult> held;
  SurfaceProducts products;
  std::mutex mutex;
};

void bind_surfaces(py::module_& module) {
  using Self = Shared<SurfaceResult>;
  bind_held<SurfaceResult>(module, "Surface")
      .def("costs", [](const Self& self) { return values_of(self, self->result.costs); })
      .def("times", &times_of<SurfaceResult>)
      .def("sources", [](const Self& self) {
        std::vector<std::string> names(self->result.sources.size());
        std::ranges::transform(self->result.sources, names.begin(), &Source::name);
        return names;
      });
  py::class_<Products, std::shared_ptr<Products>>(module, "Products")
      .def(py::init<Self>())
      .def(
          "nearest",
          [](const std::shared_ptr<Products>& self, Watch& watch) {
            const std::lock_guard lock(self->mutex);
            return Values{self->held->study.resources(),
                          {self, &self->products.nearest(watch.control())}};
          },
          WithoutGil())
      .def(
          "coverage",
          [](Products& self, Watch& watch) {
            const std::lock_guard lock(self.mutex);
            const Study& study = self.held->study;
            using Row = std::tuple<std::string, int, std::string, std::string, double, double,
                                   double, double>;
            std::vector<Row> rows;
            study.resources().run([&] {
              for (const CoverageRow& row : self.products.coverage(watch.control()).rows) {
                rows.emplace_back(row.zone, row.source, row.source_name,
                                  band_name(row, study.options().traveller.model.unit()),
                                  row.cost_from, row.cost_to, row.people, row.area_m2);
              }
            });
            return rows;
          },
          WithoutGil())
      .def(
          "save",
          [](Products& self, const std::string& path, bool is_nearest, Watch& watch) {
            const std::lock_guard lock(self.mutex);
            save(*self.held, path, [&](const OutputFile& file) {
              is_nearest ? self.products.write_nearest(file, watch.control())
                         : self.products.write(file, watch.control());
            });
          },
          WithoutGil());

  using Corridors = Shared<CorridorResult>;
  bind_held<CorridorResult>(module, "Corridor")
      .def("costs",
           [](const Corridors& self) { return values_of(self, self->result.corridor.costs); })
      .def("times", &times_of<CorridorResult>)
      .def("best_cost", [](const Corridors& self) { return self->result.corridor.best_cost; })
      .def("best", [](const Corridors& self) { return routes_of(*self, {self->result.best}); });
}

void bind_tables_of_pairs(py::module_& module) {
  using Matrix = Held<MatrixResult>;
  bind_held<MatrixResult>(module, "Matrix")
      .def("origins", [](const Matrix& self) { return names_of(self.result.matrix.from); })
      .def("destinations", [](const Matrix& self) { return names_of(self.result.matrix.to); })
      .def("costs", [](const Matrix& self) { return bytes_of(self.result.matrix.costs); })
      .def("times", [](const Matrix& self) { return bytes_of(self.result.matrix.times); })
      .def("routes", [](const Matrix& self) { return routes_of(self, self.result.matrix.routes); });
  using Self = Shared<NetworkResult>;
  bind_held<NetworkResult>(module, "Network")
      .def("sites", [](const Self& self) { return names_of(self->result.network.sites); })
      .def("links", [](const Self& self) { return bytes_of(self->result.network.links); })
      .def("link_count", [](const Self& self) { return self->result.network.link_count; })
      .def("counts", [](const Self& self) { return values_of(self, self->result.network.counts); })
      .def("routes", [](const Self& self) { return routes_of(*self, self->result.routes); });
}

void bind_designs(py::module_& module) {
  using Self = Held<DesignResult>;
  static constexpr auto set_of = [](const Self& self) {
    return DesignSet{self.study.georeference(), self.result.system, self.result.designs};
  };
  bind_held<DesignResult>(module, "Design")
      .def("failure", [](const Self& self) { return self.result.failure; })
      .def(
          "geojson",
          [](const Self& self) {
            return self.study.resources().run([&] { return to_geojson(set_of(self)); });
          },
          WithoutGil())
      .def("summary",
           [](const Self& self) {
             return self.study.resources().run(
                 [&] { return summarize(self.result.designs.at(0), self.study.georeference()); });
           })
      .def(
          "save_curves",
          [](const Self& self, const std::string& path) {
            save(self, path, [&](const OutputFile& file) {
              check_format(file, self.study.georeference(), {Content::curves});
              file.write(to_curves_csv(set_of(self)));
            });
          },
          WithoutGil());
}

}  // namespace

void bind_results(py::module_& module) {
  bind_values(module);
  bind_routes(module);
  bind_surfaces(module);
  bind_tables_of_pairs(module);
  bind_designs(module);
}

}  // namespace switchback::python
