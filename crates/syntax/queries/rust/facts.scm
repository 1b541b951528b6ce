(function_item name: (_) @name) @function
(struct_item name: (_) @name) @type
(enum_item name: (_) @name) @type
(trait_item name: (_) @name) @type
(type_item name: (_) @name) @value
(const_item name: (_) @name) @value
(static_item name: (_) @name) @value
(macro_definition name: (_) @name) @value

[(if_expression) (match_expression) (while_expression) (for_expression) (loop_expression)] @branch

(field_expression
  value: (call_expression function: (scoped_identifier) @_read arguments: (arguments (string_literal) @env))
  field: (field_identifier) @_insist
  (#any-of? @_read "env::var" "std::env::var")
  (#any-of? @_insist "expect" "unwrap"))
