// Linked into every program of the sanitize preset, so that none needs an
// environment to run.

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)

/// LLVM's inline allocators poison memory that the uninstrumented libMLIR then
/// hands out. An exit status of 1 would pass for a difference found.
extern "C" const char *__asan_default_options() {
  return "allow_user_poisoning=0:allocator_may_return_null=1:exitcode=66";
}

extern "C" const char *__ubsan_default_options() {
  return "print_stacktrace=1:exitcode=66";
}

extern "C" const char *__lsan_default_options() {
  return "print_suppressions=0";
}

/// These keep memory until the process ends.
extern "C" const char *__lsan_default_suppressions() {
  return "leak:libdbus\n"
         "leak:libfontconfig\n"
         "leak:libgvc\n"
         "leak:libgvplugin\n";
}

// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
