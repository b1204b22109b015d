/** The statements, operators and tokens that GLSL and HLSL share. */

// Loosest first.
const BINARY_OPERATORS = [
  ['||'], ['^^'], ['&&'], ['|'], ['^'], ['&'], ['==', '!='], ['<', '>', '<=', '>='],
  ['<<', '>>'], ['+', '-'], ['*', '/', '%'],
];
const ASSIGNMENT_OPERATORS = ['=', '+=', '-=', '*=', '/=', '%=', '<<=', '>>=', '&=', '^=', '|='];

const PREC = { ASSIGNMENT: 1, BINARY: 2, UNARY: 20, POSTFIX: 21 };

// The other keywords are names wherever only a name fits.
const RESERVED = [
  'const', 'in', 'out', 'inout', 'uniform', 'struct', 'if', 'else', 'for', 'while', 'do',
  'switch', 'default', 'break', 'continue', 'discard', 'return', 'true', 'false',
];

const list = (rule) => seq(rule, repeat(seq(',', rule)));

const rules = {
  array_size: ($) => seq('[', optional($._expression), ']'),
  _initializer: ($) => choice($._expression, $.initializer_list),
  initializer_list: ($) => seq('{', optional(seq(list($._initializer), optional(','))), '}'),

  _statement: ($) =>
    choice(
      $._declaration,
      $.compound_statement,
      $.expression_statement,
      $.empty_statement,
      $.if_statement,
      $.switch_statement,
      $.case_label,
      $.for_statement,
      $.while_statement,
      $.do_statement,
      $.jump_statement,
      $.return_statement,
      $.attributed_statement,
    ),
  compound_statement: ($) => seq('{', repeat($._statement), '}'),
  expression_statement: ($) => seq($._expressions, ';'),
  empty_statement: () => ';',
  if_statement: ($) =>
    prec.right(
      seq('if', '(', $._expressions, ')', $._statement, optional(seq('else', $._statement))),
    ),
  switch_statement: ($) => seq('switch', '(', $._expressions, ')', $.compound_statement),
  case_label: ($) => seq(choice(seq('case', $._expressions), 'default'), ':'),
  for_statement: ($) =>
    seq(
      'for',
      '(',
      field('initializer', choice($._declaration, $.expression_statement, $.empty_statement)),
      optional(field('condition', $._condition)),
      ';',
      optional(field('step', $._expressions)),
      ')',
      field('body', $._statement),
    ),
  while_statement: ($) => seq('while', '(', $._condition, ')', $._statement),
  do_statement: ($) => seq('do', $._statement, 'while', '(', $._expressions, ')', ';'),
  _condition: ($) => choice($._expressions, $.condition_declaration),
  jump_statement: () => seq(choice('break', 'continue', 'discard'), ';'),
  return_statement: ($) => seq('return', optional($._expressions), ';'),
  attributed_statement: ($) => seq($.attributes, $._statement),

  _expressions: ($) => choice($._expression, $.comma_expression),
  comma_expression: ($) => seq($._expression, repeat1(seq(',', $._expression))),
  parenthesized_expression: ($) => seq('(', $._expressions, ')'),
  call_expression: ($) =>
    prec(PREC.POSTFIX, seq(field('callee', $._expression), '(', optional(list($._expression)), ')')),
  // The index is absent in a constructor such as `float[](1.0, 2.0)`.
  index_expression: ($) => prec(PREC.POSTFIX, seq($._expression, '[', optional($._expressions), ']')),
  member_expression: ($) => prec(PREC.POSTFIX, seq($._expression, '.', field('member', $.identifier))),
  postfix_expression: ($) => prec(PREC.POSTFIX, seq($._expression, choice('++', '--'))),
  unary_expression: ($) =>
    prec(PREC.UNARY, seq(choice('+', '-', '!', '~', '++', '--'), $._expression)),
  binary_expression: ($) =>
    choice(
      ...BINARY_OPERATORS.flatMap((operators, level) =>
        operators.map((operator) =>
          prec.left(PREC.BINARY + level, seq($._expression, operator, $._expression)),
        ),
      ),
    ),
  // The last operand may be an assignment: `a ? b : c = d` assigns to `c`.
  conditional_expression: ($) =>
    prec.right(PREC.ASSIGNMENT, seq($._expression, '?', $._expressions, ':', $._expression)),
  assignment_expression: ($) =>
    prec.right(PREC.ASSIGNMENT, seq($._expression, choice(...ASSIGNMENT_OPERATORS), $._expression)),

  identifier: () => /[A-Za-z_]\w*/,
  number: () => token(choice(/0[xX]\w*/, /(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?\w*/)),
  boolean: () => choice('true', 'false'),
  string: () => /"([^"\\\n]|\\.)*"/,
  comment: () => token(choice(/\/\/(\\\r?\n|[^\n])*/, /\/\*[^*]*\*+([^/*][^*]*\*+)*\//)),
  directive: () => /#(\\\r?\n|\/\*[^*]*\*+([^/*][^*]*\*+)*\/|[^\n])*/,
};

module.exports = { ASSIGNMENT_OPERATORS, BINARY_OPERATORS, PREC, RESERVED, list, rules };
