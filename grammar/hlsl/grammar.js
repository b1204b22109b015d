/**
 * HLSL, small and generous: type names are identifiers, and the checker says what may stand where.
 *
 * Two forms depend on what a name means. `(a) -b` is read as a difference, and `a < b > (c)` as a
 * call of a template.
 */

const { ASSIGNMENT_OPERATORS, BINARY_OPERATORS, PREC, RESERVED, list, rules } = require('../common.js');

const QUALIFIERS = [
  'const', 'static', 'uniform', 'extern', 'volatile', 'groupshared', 'inline', 'export', 'precise',
  'row_major', 'column_major', 'snorm', 'unorm', 'globallycoherent', 'reordercoherent',
  'nointerpolation', 'noperspective', 'in', 'out', 'inout',
];
// These are also good names for variables, so they are keywords only where no expression can start.
const INTERFACE_QUALIFIERS = [
  'shared', 'linear', 'centroid', 'center', 'sample', 'point', 'line', 'lineadj', 'triangle',
  'triangleadj', 'vertices', 'indices', 'primitives', 'payload',
];
const OVERLOADABLE = [...BINARY_OPERATORS.flat(), ...ASSIGNMENT_OPERATORS, '!', '~', '++', '--'];

const variables = ($, qualifiers) => seq(optional(qualifiers), $.type, list($.declarator), ';');

module.exports = grammar({
  name: 'hlsl',

  word: ($) => $.identifier,
  reserved: { global: () => [...RESERVED, 'static', 'typedef'] },
  extras: ($) => [/\s|\\\r?\n/, $.comment, $.directive],
  inline: ($) => [
    $._statement, $._declaration, $._expressions, $._initializer, $._condition, $._item, $._name,
  ],

  // Until more is read, a name may start a type or an expression.
  conflicts: ($) => [
    [$.template, $.member_expression],
    [$.scoped_name, $.template],
    [$.type, $.scoped_name],
    [$.type, $._expression],
    [$.template, $._expression],
  ],

  rules: {
    source_file: ($) => repeat($._item),

    // Declarations

    _item: ($) =>
      choice(
        $.function_definition,
        $.function_declaration,
        alias($._outer_variables, $.variable_declaration),
        $.type_declaration,
        $.typedef,
        $.using_declaration,
        $.buffer_declaration,
        $.namespace,
        $.template_declaration,
        $.technique,
        $.empty_statement,
      ),
    _declaration: ($) =>
      choice($.variable_declaration, $.type_declaration, $.typedef, $.using_declaration),

    variable_declaration: ($) => variables($, $.qualifiers),
    _outer_variables: ($) => variables($, alias($._outer_qualifiers, $.qualifiers)),
    condition_declaration: ($) => seq(optional($.qualifiers), $.type, $.declarator),
    type_declaration: ($) => prec(1, seq(choice($.struct, $.enum), ';')),
    typedef: ($) => seq('typedef', variables($, $.qualifiers)),
    using_declaration: ($) =>
      seq('using', choice(seq('namespace', $._name), $.scoped_name, seq($.identifier, '=', $.type)), ';'),
    buffer_declaration: ($) =>
      seq(
        optional(alias($._outer_qualifiers, $.qualifiers)),
        choice('cbuffer', 'tbuffer'),
        optional(field('name', $.identifier)),
        repeat(choice($.binding, $.annotations)),
        $.members,
      ),
    namespace: ($) => seq('namespace', optional(field('name', $.identifier)), $.members),
    members: ($) => seq('{', repeat($._item), '}'),

    declarator: ($) =>
      prec.right(
        seq(
          field('name', choice($.identifier, $.scoped_name)),
          repeat($.array_size),
          repeat(choice($.binding, $.annotations)),
          optional(choice(seq('=', field('value', choice($._initializer, $.state))), $.state_block)),
        ),
      ),
    // A semantic, `register(…)`, `packoffset(…)` or a bit-field's width.
    binding: ($) =>
      prec.right(
        seq(
          ':',
          choice(
            seq($.identifier, optional(seq('(', optional(list($._expression)), ')'))),
            $.number,
            $.parenthesized_expression,
          ),
        ),
      ),

    type: ($) =>
      seq(
        choice($._name, seq('typename', $._name), alias($._unsigned, $.identifier), $.struct, $.enum),
        optional(alias('const', $.qualifier)),
      ),
    _unsigned: () => /unsigned\s+int([1-4](x[1-4])?)?/,
    _name: ($) => choice($.identifier, $.template, $.scoped_name),
    scoped_name: ($) => seq(optional($._name), '::', choice($.identifier, $.template)),
    template: ($) => prec.dynamic(1, seq($.identifier, '<', optional(list($._template_argument)), '>')),
    _template_argument: ($) =>
      choice(
        $.type_name,
        $.number,
        $.boolean,
        $.parenthesized_expression,
        alias($._template_arithmetic, $.binary_expression),
      ),
    _template_arithmetic: ($) =>
      choice(
        ...[['|', '&'], ['+', '-'], ['*', '/', '%']].map((operators, level) =>
          prec.left(level, seq($._template_argument, choice(...operators), $._template_argument)),
        ),
      ),
    type_name: ($) => seq(optional($.qualifiers), $.type, repeat($.array_size)),

    struct: ($) =>
      seq(
        choice('struct', 'class', 'interface'),
        optional($.attributes),
        choice(
          seq(optional(field('name', choice($.identifier, $.template))), optional($.bases), $.members),
          field('name', $.identifier),
        ),
      ),
    bases: ($) => seq(':', list($._name)),
    enum: ($) =>
      seq(
        'enum',
        optional(choice('class', 'struct')),
        choice(
          seq(optional(field('name', $.identifier)), optional($.bases), $.enumerators),
          field('name', $.identifier),
        ),
      ),
    enumerators: ($) => seq('{', optional(seq(list($.enumerator), optional(','))), '}'),
    enumerator: ($) => seq(field('name', $.identifier), optional(seq('=', $._expression))),

    qualifiers: ($) => repeat1($.qualifier),
    qualifier: () => choice(...QUALIFIERS),
    _outer_qualifiers: ($) =>
      repeat1(choice($.qualifier, alias(choice(...INTERFACE_QUALIFIERS), $.qualifier), $.attributes, $.layout)),
    layout: ($) => seq('layout', '(', list($.layout_item), ')'),
    layout_item: ($) => seq(field('name', $.identifier), optional(seq('=', $._expression))),
    attributes: ($) =>
      choice(seq('[', optional(list($._expression)), ']'), seq('[', '[', optional(list($._expression)), ']', ']')),

    template_declaration: ($) =>
      seq('template', '<', optional(list($.template_parameter)), '>', $._item),
    template_parameter: ($) =>
      seq(
        choice('typename', 'class', $.identifier),
        optional(field('name', $.identifier)),
        optional(seq('=', $._template_argument)),
      ),

    function_definition: ($) => seq($.prototype, field('body', $.compound_statement)),
    function_declaration: ($) => seq($.prototype, ';'),
    prototype: ($) =>
      seq(
        optional(alias($._outer_qualifiers, $.qualifiers)),
        choice(
          seq($.type, field('name', choice($._name, $.operator_name))),
          seq('operator', $.type),
        ),
        $.parameters,
        optional(alias('const', $.qualifier)),
        repeat($.binding),
      ),
    operator_name: () => seq('operator', choice(...OVERLOADABLE, seq('(', ')'), seq('[', ']'))),
    parameters: ($) => seq('(', optional(list($.parameter)), ')'),
    parameter: ($) => seq(optional(alias($._outer_qualifiers, $.qualifiers)), $.type, optional($.declarator)),

    // Effect files. What they hold means nothing to a compiler.

    technique: ($) =>
      seq(
        choice('technique', 'technique10', 'technique11', 'fxgroup'),
        optional(field('name', $.identifier)),
        optional($.annotations),
        $.state_block,
      ),
    annotations: ($) => seq('<', repeat(choice(seq($.type, $.declarator, ';'), ';')), '>'),
    state: ($) =>
      choice(
        seq(choice('sampler_state', 'stateblock_state', 'asm'), $.state_block),
        seq('compile', $.identifier, $.call_expression),
      ),
    state_block: ($) => seq('{', repeat(choice($.state_block, $.string, /[^{}"\s]+/)), '}'),

    // Expressions

    _expression: ($) =>
      choice(
        $.identifier,
        $.scoped_name,
        $.number,
        $.character,
        $.boolean,
        $.string,
        $.parenthesized_expression,
        $.call_expression,
        $.index_expression,
        $.member_expression,
        $.postfix_expression,
        $.unary_expression,
        $.cast_expression,
        $.sizeof_expression,
        $.binary_expression,
        $.conditional_expression,
        $.assignment_expression,
      ),

    cast_expression: ($) => prec.dynamic(-1, prec(PREC.UNARY, seq('(', $.type_name, ')', $._expression))),
    sizeof_expression: ($) =>
      seq('sizeof', '(', choice(prec.dynamic(1, $.type_name), $._expression), ')'),

    ...rules,
    if_statement: ($) =>
      prec.right(
        seq('if', '(', $._condition, ')', $._statement, optional(seq('else', $._statement))),
      ),

    // A callee has no parentheses, so that `(a)(b)` is a cast.
    call_expression: ($) =>
      seq(
        field('callee', choice($._name, $.member_expression, $.index_expression, $.call_expression)),
        '(',
        optional(list($._expression)),
        ')',
      ),
    member_expression: ($) =>
      seq(prec(PREC.POSTFIX, seq($._expression, '.')), optional('template'), field('member', choice($.identifier, $.template))),
    // `1.xxx` is one token, which the checker takes apart.
    number: () => token(choice(/0[xX]\w*/, /(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?\w*/, /1\.#INF\w*/)),
    character: () => /'([^'\\\n]|\\.)+'/,
    string: () => /"([^"\\\n]|\\.)*"(\s*"([^"\\\n]|\\.)*")*/,
  },
});
