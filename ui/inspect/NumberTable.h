#pragma once

#include <QTableView>

namespace irscope::inspection {

/// A compact table of figures, whose columns share the page's width.
class NumberTable : public QTableView {
public:
  explicit NumberTable(const QString &name);

protected:
  /// After the model has changed. More rows than `most` scroll.
  void fit(int most);
  void resizeEvent(QResizeEvent *event) override;

private:
  void spreadColumns();
};

} // namespace irscope::inspection
