//! Settings files as people save them: with a BOM, comments or trailing commas.

use jsonc_parser::ParseOptions;

/// Comments and trailing commas, but none of the parser's other liberties: a file that needs
/// those is one that its own program cannot read either.
pub fn options() -> ParseOptions {
    ParseOptions {
        allow_comments: true,
        allow_trailing_commas: true,
        allow_loose_object_property_names: false,
        allow_missing_commas: false,
        allow_single_quoted_strings: false,
        allow_hexadecimal_numbers: false,
        allow_unary_plus_numbers: false,
        allow_bare_decimal_point_numbers: false,
        allow_non_finite_numbers: false,
        allow_extended_string_escapes: false,
    }
}
