(identifier) @variable
(type (identifier) @type)
(template . (identifier) @type)
(struct (identifier) @type)
(enum (identifier) @type)
(namespace (identifier) @module)
(buffer_declaration (identifier) @type)
(enumerator . (identifier) @constant)
(prototype (identifier) @function)
(call_expression . (identifier) @function.call)
(member_expression (_) (identifier) @property .)
(binding . (identifier) @attribute)
(attributes (identifier) @attribute)

(qualifier) @keyword.modifier
["struct" "class" "enum" "namespace" "cbuffer" "tbuffer" "typedef" "template" "using"] @keyword
["if" "else" "switch" "case" "default"] @keyword.conditional
["for" "while" "do"] @keyword.repeat
["return" "break" "continue" "discard"] @keyword.return

(number) @number
(boolean) @boolean
(string) @string
(character) @character
(comment) @comment
(directive) @keyword.directive
