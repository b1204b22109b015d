"""The features that the preprocessor asks about."""

from shaderlens.target.feature import Feature

LINE_CONTINUATION = Feature("line continuation", "420 es300 ARB_shading_language_420pack")
TOKEN_PASTING = Feature("token pasting (##)", "130")
LINE_WITH_FILE_NAME = Feature(
    "filename-based #line", "GOOGLE_cpp_style_line_directive ARB_shading_language_include"
)
LINE_NAMES_NEXT_LINE = Feature("#line numbers the next line", "330 es100")
INCLUDE = Feature("#include", "GOOGLE_include_directive ARB_shading_language_include")
STRINGIFY = Feature("stringify (#)", "130")
FILE_AS_NAME = Feature("filename-based __FILE__", "GOOGLE_cpp_style_line_directive")
