#include "integration/python/module.h"

#include <system_error>

#include "host/system/usage_error.h"

// The macro pastes its argument, which must therefore be expanded first.
#define WINNOW_DEFINE_MODULE(name, variable) NB_MODULE(name, variable)

namespace {

/// The package chooses the exception and its words. Messages quote paths and file contents, which need not be UTF-8.
void raise(const char* maker, const std::exception& error, int system_code = 0) {
  namespace nb = nanobind;
  const nb::object exception = nb::module_::import_("winnow._errors").attr(maker)(nb::bytes(error.what()), system_code);
  PyErr_SetObject(exception.type().ptr(), exception.ptr());
}

}  // namespace

WINNOW_DEFINE_MODULE(WINNOW_MODULE, module) {
  using namespace winnow::python;
  module.attr("version") = WINNOW_VERSION;
  nb::register_exception_translator([](const std::exception_ptr& thrown, void* /*payload*/) {
    try {
      std::rethrow_exception(thrown);
    } catch (const winnow::UsageError& error) {
      raise("usage_error", error);
    } catch (const std::system_error& error) {
      raise("failure", error, error.code().value());
    } catch (const std::runtime_error& error) {
      raise("failure", error);
    }
  });
  bind_codec(module);
  bind_jagged(module);
  bind_jobs(module);
  bind_objects(module);
}
