#include "ui/graph/Svg.h"

#include <QPaintEngine>
#include <QPainterPath>
#include <QXmlStreamWriter>

namespace irscope::graph {
namespace {

int64_t hundredths(double value) { return std::llround(value * 100); }

QString number(double value) {
  return QString::number(hundredths(value) / 100.0, 'g', 12);
}

class Recorder final : public QPaintDevice, public QPaintEngine {
public:
  Recorder(QSize size, const std::function<void(const Mark &)> &take)
      : QPaintEngine(AllFeatures), m_size(size), m_take(take) {}

private:
  QPaintEngine *paintEngine() const override {
    return const_cast<Recorder *>(this);
  }
  int metric(PaintDeviceMetric which) const override {
    if (which == PdmWidth || which == PdmHeight)
      return which == PdmWidth ? m_size.width() : m_size.height();
    if (which == PdmDevicePixelRatioScaled)
      return devicePixelRatioFScale();
    return which == PdmDevicePixelRatio ? 1 : 96;
  }

  bool begin(QPaintDevice *) override { return true; }
  bool end() override { return true; }
  Type type() const override { return User; }
  void updateState(const QPaintEngineState &) override {}
  void drawPixmap(const QRectF &, const QPixmap &, const QRectF &) override {}

  QString shapeStyle() const {
    const QBrush &brush = painter()->brush();
    const QPen &pen = painter()->pen();
    QString style =
        "fill:" +
        (brush.style() == Qt::NoBrush ? "none" : brush.color().name());
    if (pen.style() == Qt::NoPen)
      return style;
    double width = pen.widthF() * painter()->transform().m11();
    style += ";stroke:" + pen.color().name() + ";stroke-width:" + number(width);
    if (pen.capStyle() == Qt::RoundCap)
      style += ";stroke-linecap:round";
    if (pen.style() != Qt::SolidLine) {
      style += ";stroke-dasharray:";
      for (double length : pen.dashPattern())
        style += number(length * width) + " ";
    }
    return style;
  }

  void drawPath(const QPainterPath &local) override {
    if (local.isEmpty())
      return;
    QPainterPath path = painter()->transform().map(local);
    QPointF origin = path.elementAt(0);
    // Most outlines recur, and writing their numbers is slow.
    QList<int64_t> shape;
    for (int i = 0; i < path.elementCount(); ++i) {
      QPointF point = path.elementAt(i) - origin;
      shape << "MLC "[path.elementAt(i).type] << hundredths(point.x())
            << hundredths(point.y());
    }
    QString &outline = m_outlines[shape];
    if (outline.isEmpty())
      for (qsizetype i = 0; i < shape.size(); i += 3)
        outline += QChar(char(shape[i])) + number(shape[i + 1] / 100.0) + " " +
                   number(shape[i + 2] / 100.0);
    m_take({false, outline, shapeStyle(), origin});
  }

  void drawPolygon(const QPointF *points, int count, PolygonDrawMode) override {
    QPainterPath path;
    path.addPolygon(QList(points, points + count));
    drawPath(path);
  }

  void drawTextItem(const QPointF &at, const QTextItem &item) override {
    const QFont &font = painter()->font();
    m_take({true, item.text(),
            QString("fill:%1;font-size:%2px;font-weight:%3;font-family:%4,"
                    "sans-serif")
                .arg(painter()->pen().color().name())
                .arg(font.pixelSize())
                .arg(font.weight())
                .arg(font.family()),
            painter()->transform().map(at)});
  }

  QSize m_size;
  QHash<QList<int64_t>, QString> m_outlines;
  const std::function<void(const Mark &)> &m_take;
};

void writeDefinitions(QXmlStreamWriter &xml, const Numbering &styles,
                      const Numbering &outlines) {
  xml.writeStartElement("defs");
  QString sheet = "text{white-space:pre;font-variant-ligatures:none}";
  for (qsizetype i = 0; i < styles.texts.size(); ++i)
    sheet += QString(".s%1{%2}").arg(i).arg(styles.texts[i]);
  xml.writeTextElement("style", sheet);
  for (qsizetype i = 0; i < outlines.texts.size(); ++i) {
    xml.writeEmptyElement("path");
    xml.writeAttribute("id", QString("p%1").arg(i));
    xml.writeAttribute("d", outlines.texts[i]);
  }
  xml.writeEndElement();
}

} // namespace

int Numbering::of(const QString &text) {
  int &number = numbers[text];
  if (numbers.size() > texts.size()) {
    number = texts.size();
    texts << text;
  }
  return number;
}

void recordMarks(QSize size, const std::function<void(QPaintDevice &)> &paint,
                 const std::function<void(const Mark &)> &take) {
  Recorder recorder(size, take);
  paint(recorder);
}

QByteArray recordSvg(QSize size, const QString &title,
                     const std::function<void(QPaintDevice &)> &paint) {
  QByteArray bytes;
  QXmlStreamWriter xml(&bytes);
  QString width = QString::number(size.width());
  QString height = QString::number(size.height());
  xml.writeStartDocument();
  xml.writeStartElement("svg");
  xml.writeDefaultNamespace("http://www.w3.org/2000/svg");
  xml.writeNamespace("http://www.w3.org/1999/xlink", "xlink");
  xml.writeAttribute("width", width);
  xml.writeAttribute("height", height);
  xml.writeAttribute("viewBox", "0 0 " + width + " " + height);
  xml.writeTextElement("title", title);

  Numbering styles, outlines;
  qsizetype head = bytes.size();
  recordMarks(size, paint, [&](const Mark &mark) {
    xml.writeStartElement(mark.isText ? "text" : "use");
    if (!mark.isText)
      xml.writeAttribute("xlink:href",
                         QString("#p%1").arg(outlines.of(mark.content)));
    xml.writeAttribute("x", number(mark.at.x()));
    xml.writeAttribute("y", number(mark.at.y()));
    xml.writeAttribute("class", QString("s%1").arg(styles.of(mark.style)));
    if (mark.isText)
      xml.writeCharacters(mark.content);
    xml.writeEndElement();
  });
  xml.writeEndDocument();
  // They are known last, but some readers need them first.
  QByteArray definitions;
  QXmlStreamWriter front(&definitions);
  writeDefinitions(front, styles, outlines);
  return bytes.insert(head, definitions);
}

} // namespace irscope::graph
