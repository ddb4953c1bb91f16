#include "ui/graph/Render.h"

#include "model/Error.h"
#include "model/wire/Describe.h"
#include "ui/graph/DotFile.h"
#include "ui/graph/Look.h"
#include "ui/graph/PaintScene.h"
#include "ui/graph/Svg.h"
#include "ui/style/Theme.h"

#include <QBuffer>
#include <QPdfWriter>

namespace irscope {

using namespace graph;

namespace {

constexpr double kMargin = 24;
/// What QPainter can address, and what PDF readers accept.
constexpr double kLongestPng = 32000, kLongestPdf = 14400;
constexpr double kMostPixels = 48e6;

QRectF pageOf(const Scene &scene) {
  return grown(scene.bounds, kMargin).toAlignedRect();
}

QSize scaled(const QRectF &page, double scale) {
  return (page.size() * scale).toSize().expandedTo({8, 8});
}

double scaleWithin(const QRectF &page, double longest) {
  return longest / std::max(page.width(), page.height());
}

void paintPage(QPaintDevice &device, const Scene &scene, double scale,
               double detail) {
  QRectF page = pageOf(scene);
  QPainter painter(&device);
  painter.fillRect(QRect({}, scaled(page, scale)), theme().canvas);
  painter.scale(scale, scale);
  painter.translate(-page.topLeft());
  paintScene(painter, scene, page, detail);
}

QString titleOf(const RewriteNote &note) {
  return note.name.isEmpty() ? "Graph" : note.name + ": " + note.detail;
}

void writeSvg(QIODevice &out, const Scene &scene) {
  out.write(recordSvg(scaled(pageOf(scene), 1), titleOf(scene.note),
                      [&](QPaintDevice &svg) { paintPage(svg, scene, 1, 1); }));
}

void writePng(QIODevice &out, const Scene &scene) {
  QRectF page = pageOf(scene);
  double scale =
      std::min({std::clamp(scaleWithin(page, kLongestPng / 2), 1.0, 2.0),
                scaleWithin(page, kLongestPng),
                std::sqrt(kMostPixels / (page.width() * page.height()))});
  QImage image(scaled(page, scale), QImage::Format_RGB32);
  if (image.isNull())
    throw Error("there is not enough memory for the picture");
  paintPage(image, scene, scale, scale);
  image.setText("Title", titleOf(scene.note));
  if (!image.save(&out, "png"))
    throw Error("the picture could not be encoded as PNG");
}

void writePdf(QIODevice &out, const Scene &scene) {
  QRectF page = pageOf(scene);
  double scale = std::min(1.0, scaleWithin(page, kLongestPdf));
  QPdfWriter pdf(&out);
  pdf.setCreator("irscope");
  pdf.setTitle(titleOf(scene.note));
  pdf.setResolution(72);
  pdf.setPageSize(QPageSize(scaled(page, scale), {}, QPageSize::ExactMatch));
  pdf.setPageMargins({});
  paintPage(pdf, scene, scale, 1);
}

} // namespace

QByteArray renderGraph(const Frame &frame, uint64_t graph, bool overlay,
                       const QString &format, const RewriteNote &note) {
  SceneRequest request{FramePtr(FramePtr(), &frame), graph,
                       overlay ? Side::Overlay : Side::Plain, note};
  if (wire::findGraph(*frame.after, graph) < 0 &&
      (!overlay || wire::findGraph(*frame.before, graph) < 0))
    throw Error("there is no such graph to draw at this step");

  if (format != "dot")
    return renderScene(*makeScene(request), format);
  // It needs no layout.
  return renderScene({makeDiagram(request.frame, graph, request.side),
                      graph,
                      request.side,
                      {},
                      note},
                     format);
}

QByteArray renderScene(const Scene &scene, const QString &format) {
  ForPaper light;
  QBuffer out;
  out.open(QIODevice::WriteOnly);
  if (format == "svg")
    writeSvg(out, scene);
  else if (format == "png")
    writePng(out, scene);
  else if (format == "pdf")
    writePdf(out, scene);
  else if (format == "dot")
    writeDot(out, scene, scene.note);
  else
    throw Error("cannot draw a graph as '" + format.toStdString() +
                "'; the formats are svg, png, pdf, dot and html");
  return out.data();
}

} // namespace irscope
