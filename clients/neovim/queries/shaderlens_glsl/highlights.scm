(identifier) @variable
(type (identifier) @type)
(struct name: (identifier) @type)
(block_declaration name: (identifier) @type)
(prototype name: (identifier) @function)
(call_expression callee: (identifier) @function.call)
(member_expression member: (identifier) @property)
(layout_item name: (identifier) @attribute)

(qualifier) @keyword.modifier
["struct" "layout" "precision" "subroutine"] @keyword
["if" "else" "switch" "case" "default"] @keyword.conditional
["for" "while" "do"] @keyword.repeat
["return" "break" "continue" "discard"] @keyword.return

(number) @number
(boolean) @boolean
(string) @string
(comment) @comment
(directive) @keyword.directive
