#include "ui/diff/SyntaxColor.h"

#include "ui/style/Theme.h"

namespace irscope {

QColor syntaxColor(Token::Kind kind) {
  const Theme &t = theme();
  switch (kind) {
  case Token::Punctuation:
    return t.faintText;
  case Token::OpName:
  case Token::Symbol:
    return t.accent;
  case Token::AttributeName:
  case Token::Word:
    return t.mutedText;
  case Token::Type:
    return t.quantized;
  case Token::Number:
    return t.changedText;
  case Token::String:
    return t.added;
  case Token::LocalName:
    break;
  }
  return t.text;
}

} // namespace irscope
