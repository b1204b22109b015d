/**
 * GLSL, small and generous: type names are identifiers, qualifiers come in any order, and any
 * declaration may stand in any scope. The checker knows the version and gives the better message.
 */

const { PREC, RESERVED, list, rules } = require('../common.js');

const QUALIFIERS = [
  'const', 'in', 'out', 'inout', 'attribute', 'varying', 'uniform', 'buffer', 'shared',
  'centroid', 'sample', 'patch', 'flat', 'smooth', 'noperspective', 'invariant', 'precise',
  'coherent', 'volatile', 'restrict', 'readonly', 'writeonly', 'lowp', 'mediump', 'highp',
  'devicecoherent', 'queuefamilycoherent', 'workgroupcoherent', 'subgroupcoherent',
  'shadercallcoherent', 'nonprivate', 'nontemporal', 'nonuniformEXT', 'perprimitiveEXT',
  'pervertexEXT', 'pervertexNV', 'taskPayloadSharedEXT', 'tileImageEXT', 'perprimitiveNV',
  'perviewNV', 'taskNV', '__explicitInterpAMD', 'hitObjectAttributeNV', 'hitObjectAttributeEXT',
  'resourceheap', 'samplerheap', 'spirv_by_reference', 'spirv_literal',
  ...['rayPayload', 'rayPayloadIn', 'hitAttribute', 'callableData', 'callableDataIn']
    .flatMap((name) => [`${name}EXT`, `${name}NV`]),
];

const INTRINSICS = [
  'instruction', 'decorate', 'decorate_id', 'decorate_string', 'storage_class', 'execution_mode',
  'execution_mode_id',
].map((name) => `spirv_${name}`);
const TEMPLATES = [
  'vector', 'coopmat', 'fcoopmatNV', 'icoopmatNV', 'ucoopmatNV', 'coopvecNV', 'tensorLayoutNV',
  'tensorViewNV', 'tensorARM',
];

module.exports = grammar({
  name: 'glsl',

  word: ($) => $.identifier,
  reserved: { global: () => RESERVED },
  extras: ($) => [/\s|\\\r?\n/, $.comment, $.directive],
  inline: ($) => [$._statement, $._declaration, $._expressions, $._initializer, $._condition],

  // `a[2] b;` and `a[2] = b;` start alike.
  conflicts: ($) => [[$.type, $._expression]],

  rules: {
    source_file: ($) =>
      repeat(
        choice(
          $.function_definition,
          alias($._attributed_prototype, $.function_declaration),
          $._declaration,
          $.bare_type,
          $.empty_statement,
        ),
      ),

    // Declarations

    _declaration: ($) =>
      choice(
        $.variable_declaration,
        $.struct_declaration,
        $.block_declaration,
        $.qualifier_declaration,
        $.precision_declaration,
        $.function_declaration,
      ),

    variable_declaration: ($) => seq(optional($.qualifiers), $.type, list($.declarator), ';'),
    struct_declaration: ($) => prec(1, seq(optional($.qualifiers), $.struct, ';')),
    bare_type: ($) => seq($.type, ';'),
    qualifier_declaration: ($) => seq($.qualifiers, optional(list($.identifier)), ';'),
    precision_declaration: ($) => seq('precision', $.qualifier, $.type, ';'),
    block_declaration: ($) =>
      seq($.qualifiers, field('name', $.identifier), $.members, optional($.declarator), ';'),

    declarator: ($) =>
      seq(
        field('name', $.identifier),
        repeat($.array_size),
        optional(seq('=', field('value', $._initializer))),
      ),

    type: ($) => seq(choice($.identifier, $.struct, $.template), repeat($.array_size)),
    // The first `>` outside parentheses ends it, and is never a comparison.
    template: ($) =>
      choice(
        seq(choice(...TEMPLATES), '<', list($._expression), alias(token(prec(1, '>')), '>')),
        seq('spirv_type', $._spirv_operands),
      ),
    struct: ($) => seq('struct', optional(field('name', $.identifier)), $.members),
    members: ($) => seq('{', repeat1(choice($.variable_declaration, $.member_block)), '}'),
    member_block: ($) => seq($.qualifiers, $.members, $.declarator, ';'),

    qualifiers: ($) => repeat1(choice($.qualifier, $.layout, $.subroutine, $.intrinsic)),
    qualifier: () => choice(...QUALIFIERS),
    layout: ($) => seq('layout', '(', list($.layout_item), ')'),
    layout_item: ($) => seq(field('name', $.identifier), optional(seq('=', $._expression))),
    subroutine: ($) => seq('subroutine', optional(seq('(', list($.identifier), ')'))),

    intrinsic: ($) => seq(choice(...INTRINSICS), $._spirv_operands),
    _spirv_operands: ($) => seq('(', list(choice($._expression, $.requirement)), ')'),
    requirement: ($) => seq($._expression, '=', '[', list($._expression), ']'),

    function_definition: ($) =>
      seq(optional($.attributes), $.prototype, field('body', $.compound_statement)),
    _attributed_prototype: ($) => seq($.attributes, $.prototype, ';'),
    function_declaration: ($) => seq($.prototype, ';'),
    prototype: ($) =>
      seq(
        optional($.qualifiers),
        $.type,
        field('name', $.identifier),
        $.parameters,
        optional($.attributes),
      ),
    parameters: ($) => seq('(', optional(list($.parameter)), ')'),
    parameter: ($) => seq(optional($.qualifiers), $.type, optional($.declarator)),

    // Statements

    condition_declaration: ($) => seq(optional($.qualifiers), $.type, $.declarator),
    attributes: ($) => seq('[', '[', list($._expression), ']', ']'),

    // Expressions

    _expression: ($) =>
      choice(
        $.identifier,
        $.number,
        $.boolean,
        $.string,
        $.parenthesized_expression,
        $.template,
        $.qualified_expression,
        $.call_expression,
        $.index_expression,
        $.member_expression,
        $.postfix_expression,
        $.unary_expression,
        $.cast_expression,
        $.binary_expression,
        $.conditional_expression,
        $.assignment_expression,
      ),

    qualified_expression: ($) => seq($.qualifier, '(', $._expression, ')'),
    // Only the dialect can tell `(a) -b` from a cast, so a cast's parentheses come as backticks.
    cast_expression: ($) => prec(PREC.UNARY, seq('`', $.identifier, '`', $._expression)),

    ...rules,
  },
});
