" Neovim has none for HLSL. The server's semantic tokens add types and built-in functions.
if exists("b:current_syntax")
  finish
endif
runtime! syntax/cpp.vim
syntax keyword Keyword cbuffer tbuffer discard packoffset
syntax keyword StorageClass in out inout uniform groupshared precise row_major column_major
syntax keyword StorageClass nointerpolation noperspective centroid globallycoherent
syntax match Type /\<\%(bool\|u\=int\|half\|float\|double\|min1[026]\l\+\)\%([1-4]\%(x[1-4]\)\=\)\=\>/
let b:current_syntax = "hlsl"
