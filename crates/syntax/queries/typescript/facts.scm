(interface_declaration name: (_) @name) @type
(abstract_class_declaration name: (_) @name) @type
(enum_declaration name: (_) @name) @type
(type_alias_declaration name: (_) @name) @value
