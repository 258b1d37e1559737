//! What Rhai's own functions do, which their metadata does not say.

/// What Rhai's interpreter answers by itself.
pub const KEYWORDS: &str = "Fn call curry eval type_of is_shared is_def_var is_def_fn";

/// Those that change their first argument and give nothing: first those that may add to it.
pub const FILLERS: &str = "push append insert pad splice set mixin fill_with";
pub const CHANGERS: &str = "clear sort sort_by sort_desc reverse dedup truncate chop trim replace \
    make_upper make_lower crop set_bit set_bits set_tag";

/// Those that are called to show something.
pub const PRINTERS: &str = "print eprint debug show";

/// Those that only give a value: first those that call a function, which may do more.
pub const PURE_CALLERS: &str =
    "map filter reduce reduce_rev some all find find_map index_of order order_by zip";
pub const PURE: &str = "len is_empty contains get extract order_desc keys values to_json \
    starts_with ends_with sub_string split_rev to_chars chars to_lower to_upper to_string to_debug \
    to_int to_float to_hex to_binary to_octal parse_int parse_float parse_json type_of range \
    abs sign min max floor ceiling round int fraction sqrt exp ln log hypot sin cos tan asin acos \
    atan to_degrees to_radians is_odd is_even is_zero is_nan is_finite is_infinite";

/// Pure functions and built-ins that may be called to learn whether they fail.
pub const READERS: &str = "parse_int parse_float parse_json money card session weekday read_text \
    read_json read_csv";

/// A function that gives a changed copy, and the one that makes the same change in place.
const TWINS: [(&str, &str); 10] = [
    ("order", "sort"),
    ("order_by", "sort_by"),
    ("order_desc", "sort_desc"),
    ("to_upper", "make_upper"),
    ("to_lower", "make_lower"),
    ("sub_string", "crop"),
    ("filter", "retain"),
    ("map", "for_each"),
    ("+", "append"),
    ("+", "mixin"),
];

pub fn in_place(copying: &str) -> Option<&'static str> {
    TWINS.iter().find(|twins| twins.0 == copying).map(|twins| twins.1)
}

pub fn copying(in_place: &str) -> Option<&'static str> {
    TWINS.iter().find(|twins| twins.1 == in_place).map(|twins| twins.0)
}
