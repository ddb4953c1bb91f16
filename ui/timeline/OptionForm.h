#pragma once

#include "model/wire/Timeline_generated.h"

#include <QWidget>

class QLabel;

namespace irscope {

/// A field for each option of a pass.
class OptionForm final : public QWidget {
public:
  using Options = std::vector<std::unique_ptr<wire::PassOptionT>>;
  using Apply =
      std::function<void(const std::string &name, const std::string &value)>;
  /// It is in the tool tips either way.
  enum class Help { InTips, Shown };

  OptionForm(const Options &options, Help help, const Apply &apply);

  /// Leaves alone a field that is being typed in.
  void showValues(const Options &options);
};

/// Plain, muted text that wraps.
QLabel *makeParagraph(const QString &text, int pixels);

} // namespace irscope
