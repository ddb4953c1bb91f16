#pragma once

#include "model/wire/Requests_generated.h"

#include <QFrame>
#include <QMap>

class QButtonGroup;
class QFormLayout;
class QLabel;

namespace irscope {

class Document;

/// Makes `text`, which begins with this preset, the source's pipeline, and
/// drops the settings that the preset would refuse.
void setPreset(wire::SourceT &source, const wire::CatalogEntryT &preset,
               const std::string &text);

/// Chooses a preset and its options, which the engine's catalogue lists. It
/// keeps nothing of its own: each choice is an edit of the pipeline's text.
class QuantForm final : public QFrame {
public:
  QuantForm(Document &document, QWidget *parent);

  void popUp(QPoint corner);

private:
  /// What the pipeline's text says.
  struct Chosen {
    /// Null when the pipeline does not begin with one.
    const wire::CatalogEntryT *preset = nullptr;
    QMap<QString, QString> options;
    /// The passes after it, with their comma.
    QString rest;
  };

  Chosen chosen() const;
  void run(const Chosen &choice);
  void addRow(const wire::PresetOptionT &row,
              const std::function<void(int)> &choose);
  void showCatalog(const wire::CatalogT &catalog);
  void showSource();

  Document &m_document;
  std::vector<wire::CatalogEntryT> m_presets;
  /// The one whose options have rows.
  const wire::CatalogEntryT *m_shown = nullptr;
  QFormLayout *m_rows;
  /// One for each row; the first is the mode's.
  std::vector<QButtonGroup *> m_groups;
  QLabel *m_summary;
};

} // namespace irscope
