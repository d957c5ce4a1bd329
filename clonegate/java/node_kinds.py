"""The grammar's names for the kinds of node that several readers of a syntax tree ask about."""

TYPE_DECLARATIONS = ("class_declaration", "interface_declaration", "enum_declaration", "record_declaration")
METHODS = ("method_declaration", "constructor_declaration", "compact_constructor_declaration")
FIELDS = ("field_declaration", "constant_declaration")
ANNOTATIONS = ("annotation", "marker_annotation")
STATEMENT_LISTS = ("block", "constructor_body", "switch_block_statement_group")
LOOPS = ("for_statement", "enhanced_for_statement", "while_statement", "do_statement")
TRIES = ("try_statement", "try_with_resources_statement")
JUMPS = ("break_statement", "continue_statement", "yield_statement")
ASSIGNMENTS = ("assignment_expression", "update_expression")
OWN_FLOW = ("lambda_expression", "class_body")  # a jump or a return in these stays in them
