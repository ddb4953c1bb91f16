#pragma once

#include <QImage>

#include <string>

namespace irscope {

/// Writes a PNG, on any thread. Throws Error, naming the path.
void saveScreenshot(QImage picture, const std::string &path);

} // namespace irscope
