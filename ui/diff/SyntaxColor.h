#pragma once

#include "ui/diff/Syntax.h"

#include <QColor>

namespace irscope {

QColor syntaxColor(Token::Kind kind);

} // namespace irscope
