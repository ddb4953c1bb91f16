#include "ui/shell/Screenshot.h"

#include "model/Error.h"
#include "ui/document/WriteFile.h"

#include <QDataStream>

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

namespace irscope {
namespace {

/// Each row as its filter's number, 0, and then red, green and blue.
QByteArray compressRows(const QImage &picture) {
  std::vector<uint8_t> row(1 + 3 * size_t(picture.width()));
  std::vector<uint8_t> tables(ISAL_DEF_LVL1_DEFAULT);
  QByteArray packed(2 * row.size() * picture.height() + 1024,
                    Qt::Uninitialized);
  auto stream = std::make_unique<isal_zstream>();
  isal_deflate_init(stream.get());
  stream->gzip_flag = IGZIP_ZLIB;
  stream->level = 1;
  stream->level_buf = tables.data();
  stream->level_buf_size = tables.size();
  stream->next_out = reinterpret_cast<uint8_t *>(packed.data());
  stream->avail_out = std::min<qsizetype>(packed.size(), INT32_MAX);
  for (int y = 0; y < picture.height(); ++y) {
    uint8_t *next = &row[1];
    for (QRgb pixel :
         std::span(reinterpret_cast<const QRgb *>(picture.scanLine(y)),
                   picture.width())) {
      *next++ = qRed(pixel);
      *next++ = qGreen(pixel);
      *next++ = qBlue(pixel);
    }
    stream->next_in = row.data();
    stream->avail_in = row.size();
    stream->end_of_stream = y + 1 == picture.height();
    if (isal_deflate(stream.get()) != COMP_OK || stream->avail_out == 0)
      throw Error("the screenshot is too large to compress");
  }
  packed.truncate(stream->total_out);
  return packed;
}

void addChunk(QByteArray &png, const char *type, const QByteArray &data) {
  QByteArray chunk = type + data;
  QDataStream out(&png, QIODevice::Append);
  out << quint32(data.size());
  out.writeRawData(chunk.data(), chunk.size());
  out << crc32_gzip_refl(0, reinterpret_cast<uint8_t *>(chunk.data()),
                         chunk.size());
}

} // namespace

// Qt's writer and libpng's take 25 to 30 ms, half as long as opening a model.
void saveScreenshot(QImage picture, const std::string &path) {
  picture.convertTo(QImage::Format_RGB32);
  QByteArray png = "\x89PNG\r\n\x1a\n", header;
  // 8 bits of red, green and blue, and the usual methods.
  QDataStream(&header, QIODevice::WriteOnly)
      << picture.width() << picture.height() << quint8(8) << quint8(2)
      << quint8(0) << quint8(0) << quint8(0);
  addChunk(png, "IHDR", header);
  addChunk(png, "IDAT", compressRows(picture));
  addChunk(png, "IEND", {});
  writeFile(path, png);
}

} // namespace irscope
