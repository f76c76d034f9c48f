#include "binding.h"

namespace switchback::python {
namespace {

void bind_errors(py::module_& module) {
  py::enum_<ErrorCode>(module, "ErrorCode")
      .value("bad_option", ErrorCode::bad_option)
      .value("bad_input", ErrorCode::bad_input)
      .value("stop_outside", ErrorCode::stop_outside)
      .value("stop_blocked", ErrorCode::stop_blocked)
      .value("memory_limit", ErrorCode::memory_limit)
      .value("cannot_write", ErrorCode::cannot_write)
      .value("unavailable", ErrorCode::unavailable)
      .value("cancelled", ErrorCode::cancelled);
  static const py::handle failure = py::exception<Error>(module, "Failure").release();

  py::register_local_exception_translator([](std::exception_ptr thrown) {
    try {
      std::rethrow_exception(std::move(thrown));
    } catch (const Error& error) {
      PyErr_SetObject(failure.ptr(),
                      py::make_tuple(py::bytes(error.what()), error.code(), error.option()).ptr());
    }
  });
}

void bind_tables(py::module_& module) {
  py::enum_<OptionKind>(module, "OptionKind")
      .value("flag", OptionKind::flag)
      .value("text", OptionKind::value)
      .value("point", OptionKind::point)
      .value("input", OptionKind::input)
      .value("output", OptionKind::output);
  py::class_<OptionInfo>(module, "OptionInfo")
      .def_readonly("name", &OptionInfo::name)
      .def_readonly("kind", &OptionInfo::kind)
      .def_readonly("value_name", &OptionInfo::value_name)
      .def_readonly("help", &OptionInfo::help)
      .def_readonly("fallback", &OptionInfo::fallback)
      .def_readonly("repeats", &OptionInfo::repeats);
  py::class_<Command>(module, "Command")
      .def_readonly("name", &Command::name)
      .def_readonly("help", &Command::help)
      .def_readonly("options", &Command::options);
  module.def("study_options", &study_options, py::return_value_policy::copy);
  module.def("commands", &commands, py::return_value_policy::copy);
}

}  // namespace
}  // namespace switchback::python

PYBIND11_MODULE(_core, module) {
  using namespace switchback::python;
  module.attr("version") = SWITCHBACK_VERSION;
  bind_errors(module);
  bind_tables(module);
  py::class_<Watch>(module, "Watch")
      .def(py::init<>())
      .def("stop", [](Watch& watch) { watch.stop.request_stop(); })
      .def_property_readonly("done", [](const Watch& watch) { return watch.done.load(); });
  bind_inputs(module);
  bind_results(module);
  bind_study(module);
}
