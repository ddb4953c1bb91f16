#pragma once

#include <QWidget>

namespace irscope {

class Bisector;
class Document;

/// Says what a bisection needs, is doing or has found. Hidden when there is
/// none.
class BisectCard : public QWidget {
  Q_OBJECT
public:
  BisectCard(Document &document, Bisector &bisector, QWidget *parent);

Q_SIGNALS:
  void dataWanted();
};

} // namespace irscope
