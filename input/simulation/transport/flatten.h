#pragma once

/// Inlines all that a hot function calls. Under a sanitizer, GCC would take minutes over so large a function.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define WINNOW_FLATTEN
#else
#define WINNOW_FLATTEN [[gnu::flatten]]
#endif
