#pragma once

// switchback._core: the library as it is, for the package to put into Python's terms. Calls that
// may take long release the GIL.

#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <atomic>

#include "switchback/switchback.h"

namespace switchback::python {

namespace py = pybind11;
using WithoutGil = py::call_guard<py::gil_scoped_release>;

/// Lets one thread follow and stop a call that another makes.
struct Watch {
  std::stop_source stop;
  std::atomic<double> done = 0;

  Control control() {
    return {stop.get_token(), [this](double share) { done = share; }};
  }
};

/// What the outputs of a call must leave alone, and what they record.
struct Call {
  Call(const Study& study, const Command& command, const Options& options)
      : inputs(options.inputs(command.options)), recipe(recipe_of(study, command, options)) {}

  std::vector<std::string> inputs;
  Recipe recipe;
};

/// A result, with what it takes to save it.
template <class Result>
struct Held {
  Study study;
  Call call;
  Result result;
};

template <class Result>
std::shared_ptr<Held<Result>> hold(const Study& study, Call call, Result result) {
  return std::make_shared<Held<Result>>(study, std::move(call), std::move(result));
}

void bind_inputs(py::module_& module);
void bind_results(py::module_& module);
void bind_study(py::module_& module);

}  // namespace switchback::python
