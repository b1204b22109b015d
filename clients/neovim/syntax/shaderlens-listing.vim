" SPIR-V assembly and LLVM IR, in the windows of :ShaderShow.
syntax match Statement /\<Op[A-Z]\w*\|\%(= \|^\s*\)\@<=\l\+\>/
syntax match Type /\<\%(void\|ptr\|half\|float\|double\|label\|i\d\+\)\>/
syntax match Number /\<\d\%(\w\|\.\)*/
syntax match Identifier /[%!]\%(\w\|\.\)\+/
syntax match Function /@\%(\w\|\.\)\+/
syntax match String /"[^"]*"/
syntax match Comment /;.*/
let b:current_syntax = "shaderlens-listing"
