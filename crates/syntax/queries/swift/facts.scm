(function_declaration name: (simple_identifier) @name) @function
(class_declaration name: (type_identifier) @name) @type
(class_declaration name: (user_type) body: (_ (property_declaration name: (_) @name) @value))
(protocol_declaration name: (type_identifier) @name) @type

[(if_statement) (guard_statement) (for_statement) (while_statement) (repeat_while_statement) (switch_statement) (catch_block) (ternary_expression)] @branch
