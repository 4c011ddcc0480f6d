#include "integration/python/module.h"

#include <cstring>

#include "host/system/usage_error.h"

// The macro pastes its argument, which must therefore be expanded first.
#define WINNOW_DEFINE_MODULE(name, variable) NB_MODULE(name, variable)

namespace {

/// Messages quote paths and file contents, which need not be UTF-8.
void raise(PyObject* kind, const std::exception& error) {
  PyObject* const text =
      PyUnicode_DecodeUTF8(error.what(), static_cast<Py_ssize_t>(std::strlen(error.what())), "replace");
  PyErr_SetObject(kind, text);
  Py_XDECREF(text);
}

}  // namespace

WINNOW_DEFINE_MODULE(WINNOW_MODULE, module) {
  using namespace winnow::python;
  module.attr("version") = WINNOW_VERSION;
  nb::register_exception_translator([](const std::exception_ptr& thrown, void* /*payload*/) {
    try {
      std::rethrow_exception(thrown);
    } catch (const winnow::UsageError& error) {
      raise(PyExc_ValueError, error);
    } catch (const std::runtime_error& error) {
      raise(PyExc_RuntimeError, error);
    }
  });
  bind_codec(module);
  bind_jagged(module);
  bind_jobs(module);
  bind_objects(module);
}
