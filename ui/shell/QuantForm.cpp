#include "ui/shell/QuantForm.h"

#include "ui/document/Document.h"
#include "ui/style/Controls.h"
#include "ui/style/TextLine.h"

#include <QButtonGroup>
#include <QFormLayout>
#include <QLabel>
#include <QRegularExpression>

namespace irscope {
namespace {

constexpr int kRowHeight = 32;
constexpr char kIo[] = "io";

QString text(const std::string &utf8) { return QString::fromStdString(utf8); }

/// The index of the option's value; a value that it lacks gives its default.
int valueIndex(const wire::PresetOptionT &option,
               const QMap<QString, QString> &given) {
  std::string value = given.value(text(option.name)).toLower().toStdString();
  if (auto found = std::ranges::find(option.values, value);
      found != option.values.end())
    return int(found - option.values.begin());
  // Integers stay integers, in the type that this mode has.
  return option.name == kIo && !value.empty();
}

} // namespace

void setPreset(wire::SourceT &source, const wire::CatalogEntryT &preset,
               const std::string &text) {
  source.pipeline = text;
  // Both need a preset that quantizes activations.
  if (std::ranges::none_of(preset.options, [](const auto &option) {
        return option->name == kIo;
      })) {
    source.integerIo = false;
    source.fixes.clear();
  }
}

QuantForm::QuantForm(Document &document, QWidget *parent)
    : QFrame(parent, Qt::Popup), m_document(document), m_rows(new QFormLayout),
      m_summary(new QLabel) {
  setObjectName("quantForm");
  setLook(this, "popup");
  setAttribute(Qt::WA_NoMouseReplay);
  m_rows->setHorizontalSpacing(14);
  m_rows->setVerticalSpacing(8);
  m_rows->setFieldGrowthPolicy(QFormLayout::FieldsStayAtSizeHint);
  m_summary->setObjectName("quantSummary");
  m_summary->setTextFormat(Qt::PlainText);
  setLook(m_summary, "muted");
  QVBoxLayout *column = makeColumn(this, {18, 14, 18, 14}, 12);
  column->addLayout(m_rows);
  column->addWidget(m_summary);
  column->setSizeConstraint(QLayout::SetFixedSize);
  connect(&document, &Document::sourceChanged, this, &QuantForm::showSource);
}

void QuantForm::popUp(QPoint corner) {
  if (m_presets.empty()) {
    m_summary->setText("Reading the presets…");
    m_document.engine().ask<wire::CatalogT>(
        wire::GetCatalogT(), this, [this](const auto &answer) {
          if (!answer.value)
            m_summary->setText(answer.error);
          else if (m_presets.empty())
            showCatalog(*answer.value);
        });
  }
  move(corner);
  show();
}

QuantForm::Chosen QuantForm::chosen() const {
  static const QRegularExpression kPreset(
      R"(^\s*([\w-]+)\s*(?:\{([^}]*)\})?\s*(,.*)?$)");
  static const QRegularExpression kOption(R"(([\w-]+)(?:=["']?([\w-]*))?)");
  const wire::SourceT &source = m_document.source();
  QRegularExpressionMatch parts = kPreset.match(text(source.pipeline));
  auto preset = std::ranges::find(m_presets, parts.captured(1).toStdString(),
                                  &wire::CatalogEntryT::name);
  // The passes after `float` may be the ones that quantize.
  if (preset == m_presets.end() || (!preset->quantizes && parts.hasCaptured(3)))
    return {};
  Chosen chosen{.preset = &*preset, .rest = parts.captured(3)};
  if (source.integerIo)
    chosen.options[kIo] = "int";
  for (const auto &option : kOption.globalMatch(parts.captured(2)))
    chosen.options[option.captured(1)] =
        option.hasCaptured(2) ? option.captured(2) : "true";
  return chosen;
}

void QuantForm::run(const Chosen &choice) {
  QStringList options;
  for (const auto &option : choice.preset->options)
    if (int index = valueIndex(*option, choice.options); index > 0)
      options << text(option->name + "=" + option->values[index]);
  QString pipeline = text(choice.preset->name) +
                     (options.empty() ? "" : "{" + options.join(' ') + "}") +
                     choice.rest;
  m_document.editSource([&](wire::SourceT &source) {
    setPreset(source, *choice.preset, pipeline.toStdString());
    source.integerIo = false;
  });
  showSource();
}

void QuantForm::addRow(const wire::PresetOptionT &row,
                       const std::function<void(int)> &choose) {
  QFrame *track = makeFrame("track");
  track->setFixedHeight(kRowHeight);
  track->setToolTip(plainTip(text(row.help)));
  QHBoxLayout *segments = makeRow(track, {2, 2, 2, 2});
  auto *group = m_groups.emplace_back(new QButtonGroup(track));
  for (size_t index = 0; index < row.values.size(); ++index) {
    QString label = text(row.valueLabels[index]);
    QPushButton *button =
        makeButton(text(row.name + "=" + row.values[index]), label, "segment");
    button->setCheckable(true);
    button->setAccessibleName(text(row.label) + ": " + label);
    button->setFixedSize(widthOf({{label, {}, uiFont(13, QFont::DemiBold)}}) +
                             20,
                         kRowHeight - 4);
    group->addButton(button, int(index));
    segments->addWidget(button);
  }
  connect(group, &QButtonGroup::idClicked, this, choose);
  auto *label = new QLabel(text(row.label));
  // Wide enough for any row's, so that the buttons stay where they are.
  label->setMinimumSize(widthOf({{"Inputs and outputs"}}) + 4, kRowHeight);
  m_rows->addRow(label, track);
}

void QuantForm::showCatalog(const wire::CatalogT &catalog) {
  wire::PresetOptionT modes{
      .name = "mode", .label = "Mode", .help = "The preset that is run"};
  for (const auto &preset : catalog.presets) {
    m_presets.push_back(*preset);
    modes.values.push_back(preset->name);
  }
  modes.valueLabels = modes.values;
  addRow(modes, [this](int index) {
    if (Chosen now = chosen(); now.preset != &m_presets[index])
      run({&m_presets[index], now.options});
  });
  showSource();
}

void QuantForm::showSource() {
  if (m_groups.empty())
    return;
  Chosen now = chosen();
  if (std::exchange(m_shown, now.preset) != now.preset) {
    for (; m_groups.size() > 1; m_groups.pop_back()) {
      // A click on one of its buttons may be what led here.
      QFormLayout::TakeRowResult row = m_rows->takeRow(m_rows->rowCount() - 1);
      for (QLayoutItem *item : {row.labelItem, row.fieldItem}) {
        item->widget()->setParent(nullptr);
        item->widget()->deleteLater();
        delete item;
      }
    }
    if (m_shown)
      for (const auto &option : m_shown->options)
        addRow(*option, [this, &option = *option](int index) {
          Chosen choice = chosen();
          if (valueIndex(option, choice.options) == index)
            return;
          choice.options[text(option.name)] = text(option.values[index]);
          run(choice);
        });
  }
  // An exclusive group cannot be left with nothing checked.
  m_groups[0]->setExclusive(false);
  for (size_t index = 0; index < m_presets.size(); ++index)
    m_groups[0]->button(int(index))->setChecked(&m_presets[index] == m_shown);
  m_groups[0]->setExclusive(true);
  for (size_t row = 1; row < m_groups.size(); ++row)
    m_groups[row]
        ->button(valueIndex(*m_shown->options[row - 1], now.options))
        ->setChecked(true);
  m_summary->setText(m_shown ? text(m_shown->summary) + "."
                     : m_document.source().pipeline.empty()
                         ? "Choose a mode to convert the model."
                         : "A mode replaces the pipeline that was typed.");
}

} // namespace irscope
