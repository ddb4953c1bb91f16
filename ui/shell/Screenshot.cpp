#include "ui/shell/Screenshot.h"

#include "model/Error.h"
#include "ui/document/WriteFile.h"

#include <png.h>

namespace irscope {

// Qt's writer tries each filter on each row, which takes as long as opening a
// model, and gains little on flat colours.
void saveScreenshot(QImage picture, const std::string &path) {
  QImage pixels = std::move(picture).convertToFormat(QImage::Format_RGB888);
  png_image image{.version = PNG_IMAGE_VERSION,
                  .width = png_uint_32(pixels.width()),
                  .height = png_uint_32(pixels.height()),
                  .format = PNG_FORMAT_RGB,
                  .flags = PNG_IMAGE_FLAG_FAST};
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(image);
  QByteArray bytes(size, Qt::Uninitialized);
  if (!png_image_write_to_memory(&image, bytes.data(), &size, 0,
                                 pixels.constBits(), pixels.bytesPerLine(),
                                 nullptr))
    throw Error(path + ": cannot write it: " + image.message);
  bytes.truncate(size);
  writeFile(path, bytes);
}

} // namespace irscope
