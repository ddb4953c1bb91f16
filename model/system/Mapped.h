#pragma once

#include <memory>
#include <string>

/// A mapped file that is written in place changes under its reader, whose
/// weights are then another model's. One that is replaced or deleted does not.
namespace irscope {

/// Counts the file as mapped while the result lives.
std::shared_ptr<const void> noteMapped(const std::string &path);

/// Says which mapped file has been written since; empty when none has. With a
/// path, only that file counts.
std::string complaintOfOverwrite(std::string_view path = {});

} // namespace irscope
